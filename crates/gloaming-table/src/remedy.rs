/// A setting that would settle an error, or overrule a notice.
///
/// Messages name no flag or keyword, since those belong to an interface. Each words these its own way.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remedy {
    /// What it achieves, such as "to leave it out".
    pub purpose: &'static str,
    /// The setting's key, such as `skip_lines`.
    pub setting: &'static str,
    /// The value to give it; none for a switch, or where only the user knows it.
    pub value: Option<String>,
}

impl Remedy {
    /// A switch, or a setting whose value the user must choose.
    pub fn new(purpose: &'static str, setting: &'static str) -> Self {
        Self { purpose, setting, value: None }
    }

    /// The same with its value.
    #[must_use]
    pub fn value(self, value: impl ToString) -> Self {
        Self { value: Some(value.to_string()), ..self }
    }
}
