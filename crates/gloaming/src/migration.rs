//! Saved models of earlier formats, brought to the present one.

use serde_json::{Value, json};

/// What format 2 added besides this is optional.
pub(crate) fn from_format_1(mut file: Value) -> Value {
    if let Some(allometry) = file.pointer_mut("/model/allometry") {
        crate::allometry_fit::migrate_from_format_1(allometry);
    }
    // Intervals had one width, and reached equally far each way.
    if let Some(Value::Object(validation)) = file.pointer_mut("/model/regression/validation") {
        let zone = json!({"prediction": 0.0, "errors": validation.shift_remove("errors"), "is_never_negative": false});
        validation.insert(
            "intervals".into(),
            json!({"sizes": [], "zones": [zone], "is_symmetric": true}),
        );
    }
    // There was one learner of classes, and one measure of it.
    if let Some(classifier @ Value::Object(_)) = file.pointer_mut("/model/classifier") {
        classifier["learner"] = "vsr".into();
        classifier["model"] = json!({"classifier": classifier["model"].take()});
        classifier["train"] = json!({"confusion": classifier["train"].take()});
        if let Some([folds, confusion]) = classifier["validation"].as_array().map(Vec::as_slice) {
            classifier["validation"] = json!({"folds": folds, "metrics": {"confusion": confusion}});
        }
    }
    file
}
