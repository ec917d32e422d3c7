//! Settings as a user gave them, on their way to the library's own types.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::SettingError;

/// The settings that a user has given, by key. An interface hands these over as they are, and so
/// holds no default, range or conflict.
///
/// ```
/// use gloaming::GivenSettings;
///
/// let mut given = GivenSettings::of(&serde_json::json!({"seed": 7, "starts": null}));
/// assert_eq!(given.take::<u64>("seed")?, Some(7));
/// assert_eq!(given.take::<usize>("starts")?, None);
/// # Ok::<(), gloaming::SettingError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GivenSettings(Map<String, Value>);

impl GivenSettings {
    /// The fields of a struct or a map. One that is null, false or an empty list is not given.
    pub fn of(options: &impl Serialize) -> Self {
        let Ok(Value::Object(mut given)) = serde_json::to_value(options) else {
            return Self::default();
        };
        given.retain(|_, value| match value {
            Value::Null | Value::Bool(false) => false,
            Value::Array(items) => !items.is_empty(),
            _ => true,
        });
        Self(given)
    }

    /// Removes one setting, and returns its value if it was given.
    ///
    /// # Errors
    /// If the value is of another type.
    pub fn take<T: DeserializeOwned>(&mut self, setting: &str) -> Result<Option<T>, SettingError> {
        let read = |value| T::deserialize(value).map_err(|why| invalid(setting, &why));
        self.0.shift_remove(setting).map(read).transpose()
    }

    /// The settings of a `method`, whose type has a default for every field and denies unknown ones.
    ///
    /// # Errors
    /// Names the first setting that the type lacks, or whose value is of another type.
    pub fn read<T: DeserializeOwned>(&self, method: &str) -> Result<T, SettingError> {
        T::deserialize(&self.0).map_err(|why| {
            // serde does not say in which field it stopped, so each is tried alone.
            let failure = self.0.iter().find_map(|(setting, value)| {
                let alone = Map::from_iter([(setting.clone(), value.clone())]);
                T::deserialize(alone).err().map(|why| (setting.as_str(), why))
            });
            let (setting, why) = failure.unwrap_or((method, why));
            if why.to_string().starts_with(&format!("unknown field `{setting}`")) {
                return SettingError::Inapplicable {
                    setting: setting.into(),
                    method: method.into(),
                };
            }
            invalid(setting, &why)
        })
    }
}

fn invalid(setting: &str, why: &serde_json::Error) -> SettingError {
    // Rust's names for its number types mean nothing to a user of the program or of Python.
    let why = why.to_string().replace("usize", "a whole number").replace("u64", "a whole number");
    let reason = format!("cannot be used: {}", why.replace("f64", "a finite number"));
    SettingError::Invalid { setting: setting.into(), reason }
}
