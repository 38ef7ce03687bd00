//! The views, and the panes that each is made of.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Cases,
    Findings,
    Output,
    Contestant,
    Source,
    Runs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pane {
    CaseList,
    Package,
    Result,
    Difference,
    Calls,
    CaseFindings,

    CauseList,
    Cause,
    CauseSource,
    Verdict,

    Output,

    Practice,
    Contest,

    Source,
    LineCauses,

    RunGrid,
    RunCauses,
}

impl View {
    pub const ALL: [Self; 6] = [
        Self::Cases,
        Self::Findings,
        Self::Output,
        Self::Contestant,
        Self::Source,
        Self::Runs,
    ];

    /// The first holds the selection, and the others follow it.
    pub fn panes(self) -> &'static [Pane] {
        use Pane as P;
        match self {
            Self::Cases => &[
                P::CaseList,
                P::Package,
                P::Result,
                P::Difference,
                P::Calls,
                P::CaseFindings,
            ],
            Self::Findings => &[P::CauseList, P::Cause, P::CauseSource, P::Verdict],
            Self::Output => &[P::Output],
            Self::Contestant => &[P::Practice, P::Contest],
            Self::Source => &[P::Source, P::LineCauses],
            Self::Runs => &[P::RunGrid, P::RunCauses],
        }
    }

    pub fn main_pane(self) -> Pane {
        self.panes()[0]
    }
}

impl Pane {
    /// Whether it shows the selected case's own data.
    pub fn shows_case(self) -> bool {
        matches!(
            self,
            Self::Package | Self::Result | Self::Difference | Self::Calls
        )
    }

    /// Whether it shows something else when the selection moves.
    pub fn follows_selection(self) -> bool {
        match self {
            Self::Package | Self::Result | Self::Difference | Self::Calls => true,
            Self::CaseFindings => true,
            Self::Cause | Self::CauseSource | Self::LineCauses | Self::RunCauses => true,
            Self::CaseList | Self::CauseList | Self::RunGrid | Self::Verdict => false,
            Self::Output | Self::Practice | Self::Contest | Self::Source => false,
        }
    }
}
