//! Numbers as people read them.

/// A number to `digits` significant digits, without trailing zeros, and with an exponent only when
/// it is very large or small. Whole digits are never rounded away.
///
/// ```
/// use gloaming_inference::readable;
///
/// assert_eq!(readable(0.012_345, 3), "0.0123");
/// assert_eq!(readable(2977.6, 3), "2978");
/// assert_eq!(readable(1.5e-20, 3), "1.5e-20");
/// ```
pub fn readable(value: f64, digits: usize) -> String {
    if value == 0.0 || !value.is_finite() {
        return (value + 0.0).to_string();
    }
    let trimmed = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }
            .to_owned()
    };
    let scientific = format!("{value:.*e}", digits.max(1) - 1);
    let magnitude = value.abs().log10().floor();
    match scientific.split_once('e') {
        Some((mantissa, exponent)) if !(-4.0..12.0).contains(&magnitude) => {
            format!("{}e{exponent}", trimmed(mantissa))
        }
        _ => trimmed(&format!("{value:.*}", (digits as f64 - 1.0 - magnitude).max(0.0) as usize)),
    }
}

/// A number with enough digits to place it among values that span `span`, however far from zero
/// they lie.
///
/// ```
/// assert_eq!(gloaming_inference::readable_within(1_000_000.256_1, 2.0, 3), "1000000.26");
/// ```
pub fn readable_within(value: f64, span: f64, digits: usize) -> String {
    let shared_digits = (value.abs() / span).log10().round();
    let extra = if shared_digits.is_finite() { shared_digits.clamp(0.0, 12.0) } else { 0.0 };
    readable(value, digits + extra as usize)
}

/// The shortest text that reads back as the same number.
pub(crate) fn exact(value: f64) -> String {
    if matches!(value.abs(), 0.0 | 1e-5..1e16) { format!("{value}") } else { format!("{value:e}") }
}
