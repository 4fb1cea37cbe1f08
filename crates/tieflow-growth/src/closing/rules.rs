//! The rules for one step of closing a triangle. To add one, add it to the list: every pair of
//! rules is a model.

/// What is known of the node that a step may lead to. Each is a whole number from 1.
#[derive(Clone, Copy, Debug)]
pub enum Feature {
    /// Its degree.
    Degree,
    /// One more than its common friends with the node that the step leaves.
    Common,
    /// The calendar days since its latest edge, which is 1 on that day.
    Idle,
}

/// A node's features, in the order of [`Feature`].
pub(super) type Features = [u32; 3];

/// A step goes to a node in proportion to `factor * base^tau`; what is absent is 1.
#[derive(Clone, Copy, Debug)]
pub struct ClosingRule {
    /// Its half of a model's name.
    pub name: &'static str,
    /// The feature that counts linearly.
    pub factor: Option<Feature>,
    /// The feature whose exponent is fitted.
    pub base: Option<Feature>,
}

/// The rules that are fitted, in pairs.
pub const CLOSING_RULES: &[ClosingRule] = &[
    ClosingRule { name: "random", factor: None, base: None },
    ClosingRule { name: "degree", factor: None, base: Some(Feature::Degree) },
    ClosingRule { name: "common", factor: Some(Feature::Common), base: None },
    ClosingRule { name: "last", factor: None, base: Some(Feature::Idle) },
    ClosingRule { name: "common_last", factor: Some(Feature::Common), base: Some(Feature::Idle) },
];

impl ClosingRule {
    /// A node's factor and base.
    #[inline]
    pub(super) fn terms(&self, node: &Features) -> (u32, usize) {
        let value = |feature: Option<Feature>| feature.map_or(1, |feature| node[feature as usize]);
        (value(self.factor), value(self.base) as usize)
    }
}
