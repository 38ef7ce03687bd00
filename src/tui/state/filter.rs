//! Which rows are listed, and in what order.

use crate::package::Side;
use crate::tui::widgets::query::Query;

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Filter {
    pub leaks: bool,
    /// For cases only, as are the side, the tag and the order.
    pub failures: bool,
    pub side: Option<Side>,
    pub tag: Option<String>,
    pub order: Order,
    pub text: String,
}

/// Of the cases within each group.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Package,
    Time,
    Status,
    Points,
}

impl Filter {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn query(&self) -> Query {
        Query::new(&self.text)
    }

    /// The part that applies to rows other than cases.
    pub fn general(&self) -> Self {
        Self {
            leaks: self.leaks,
            text: self.text.clone(),
            ..Self::default()
        }
    }

    /// Whether all that passes this filter passed the one before, as when one more letter is typed.
    pub fn narrows(&self, before: &Self) -> bool {
        let switches = |filter: &Self| (filter.leaks, filter.failures, filter.side, filter.order);
        self.text.starts_with(&before.text)
            && switches(self) == switches(before)
            && self.tag == before.tag
    }

    pub fn next_order(&mut self) {
        self.order = match self.order {
            Order::Package => Order::Time,
            Order::Time => Order::Status,
            Order::Status => Order::Points,
            Order::Points => Order::Package,
        };
    }

    pub fn next_side(&mut self) {
        self.side = match self.side {
            None => Some(Side::Visible),
            Some(Side::Visible) => Some(Side::Hidden),
            Some(Side::Hidden) => None,
        };
    }
}
