//! What the c-means family shares. Nothing here knows a variant.

pub(crate) mod collapse;
pub(crate) mod driver;
pub(crate) mod membership;
pub(crate) mod moments;
pub(crate) mod pass;
pub(crate) mod prototypes;
pub(crate) mod rows;
pub(crate) mod seeding;
pub(crate) mod starts;
