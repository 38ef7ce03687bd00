//! Groups findings into causes: the findings that one edit would fix.

mod root;

use std::cmp::Reverse;
use std::fmt;

use foldhash::HashMap;
use itertools::Itertools;
use sha2::{Digest, Sha256};

use super::{Finding, Inputs, Reach, Rule, Severity};
use crate::idx::{Idx, Indexed};
use crate::outcome::Outcome;
pub(super) use root::{Root, Roots};
pub use root::{line_at, name_inside};

#[derive(Clone, Debug)]
pub struct Cause {
    pub id: CauseId,
    /// The first rule of the findings that count. Accepted ones count only if there are no others.
    pub rule: Rule,
    severity: Severity,
    /// The finding that stands for the rest.
    pub lead: Idx<Finding>,
    /// Repeats included, worst first.
    pub findings: Vec<Idx<Finding>>,
    /// The rules of the other findings that count.
    pub other_rules: Vec<Rule>,
    /// The ids of the cases, and the fields, that the findings under `rule` name.
    pub cases: Vec<String>,
    pub fields: Vec<String>,
    /// The outcomes that show it.
    pub outcomes: Vec<Idx<Outcome>>,
    pub reach: Option<Reach>,
    /// Every finding is covered by an exception.
    pub accepted: bool,
    /// An exception names it, with how far it may go.
    pub is_agreed: bool,
    /// What the id is made of, beside the package's name and the rule.
    pub signature: Signature,
}

/// Holds no line number and no data, so it outlives edits elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CauseId([u8; 4]);

/// Tells a cause from the others in its package.
#[derive(Clone, Debug)]
pub struct Signature(String);

impl Cause {
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// A leak that no exception covers.
    pub fn is_open_leak(&self) -> bool {
        self.rule.is_leak() && !self.accepted
    }

    /// Less is worse.
    pub fn rank(&self) -> impl Ord + use<> {
        let harm = (Reverse(self.reach), self.rule, Reverse(self.cases.len()));
        (self.accepted, self.severity(), !self.rule.is_leak(), harm)
    }
}

impl Signature {
    pub fn id(&self, package: &str, rule: Rule) -> CauseId {
        let digest = Sha256::digest([package, rule.id(), &self.0].join("\0"));
        CauseId([digest[0], digest[1], digest[2], digest[3]])
    }
}

impl fmt::Display for CauseId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}", u32::from_be_bytes(self.0))
    }
}

/// The causes, worst first, and the cause of each finding. Accepts the findings of those that an exception names.
pub(super) fn group(
    inputs: &Inputs<'_>,
    findings: &mut [Finding],
    roots: &[Root],
) -> (Vec<Cause>, Vec<Idx<Cause>>) {
    let mut groups = Vec::<(&Root, Vec<Idx<Finding>>)>::new();
    let mut positions = HashMap::default();
    for ((finding, _), root) in findings.indexed().zip(roots) {
        let next = groups.len();
        let position = if *root == Root::Alone {
            next
        } else {
            *positions.entry(root).or_insert(next)
        };
        match groups.get_mut(position) {
            Some((_, members)) => members.push(finding),
            None => groups.push((root, vec![finding])),
        }
    }

    // Two lines may have the same text.
    let mut namesakes = HashMap::<String, usize>::default();
    let mut causes = Vec::new();
    for (root, members) in groups {
        let description = root.describe(&findings[members[0]], inputs);
        let earlier = namesakes.entry(description.clone()).or_default();
        let signature = Signature(format!("{description}\0{earlier}"));
        *earlier += 1;
        let mut cause = summarize(inputs.name, signature, members, findings);
        if let Some(reason) = inputs.exceptions.reason_for_cause(&cause, findings) {
            (cause.accepted, cause.is_agreed) = (true, true);
            for member in &cause.findings {
                findings[member.get()].accepted = Some(reason.clone());
            }
        }
        causes.push(cause);
    }
    causes.sort_by_key(Cause::rank);

    let mut cause_of = vec![Idx::FIRST; findings.len()];
    for (index, cause) in causes.indexed() {
        for finding in &cause.findings {
            cause_of[finding.get()] = index;
        }
    }
    (causes, cause_of)
}

/// `members` is never empty.
fn summarize(
    package: &str,
    signature: Signature,
    mut members: Vec<Idx<Finding>>,
    findings: &[Finding],
) -> Cause {
    members.sort_by_key(|member| {
        let finding = &findings[*member];
        (
            finding.accepted.is_some(),
            finding.severity(),
            finding.rule(),
        )
    });
    let lead = members[0];
    let rule = findings[lead].rule();
    let accepted = findings[lead].accepted.is_some();
    let counted = || {
        let all = members.iter().map(|member| &findings[*member]);
        all.filter(|finding| finding.accepted.is_some() == accepted)
    };
    // One line may leak in several ways, and each of them exposes its case.
    let leading = || counted().filter(|finding| finding.rule() == rule || finding.is_leak());
    let cases = leading().sorted_by_key(|finding| finding.case);
    let cases = cases.filter_map(|finding| finding.case_id.as_ref());
    let fields = counted()
        .filter(|finding| finding.rule() == rule)
        .filter_map(|finding| finding.field.as_ref());
    Cause {
        id: signature.id(package, rule),
        rule,
        severity: findings[lead].severity(),
        lead,
        other_rules: counted().map(Finding::rule).dedup().skip(1).collect(),
        cases: cases.unique().cloned().collect(),
        fields: fields.unique().cloned().collect(),
        outcomes: leading()
            .filter_map(|finding| finding.outcome)
            .sorted()
            .dedup()
            .collect(),
        reach: counted().filter_map(|finding| finding.reach).max(),
        accepted,
        is_agreed: false,
        signature,
        findings: members,
    }
}
