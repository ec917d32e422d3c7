#![doc = include_str!("../README.md")]

mod allometry_fit;
mod causal;
mod clustering;
mod columns;
mod dataset;
mod error;
mod explain;
mod formats;
mod learning;
pub mod limits;
mod migration;
mod model;
mod notice;
mod predict;
mod rows;
mod series;
mod settings;

pub use allometry_fit::{
    AllometryFit, AllometryNotice, AllometrySettings, Inventory, InventoryTotal, NamedAllometry,
    ResultColumns,
};
pub use causal::{
    Calibration, CaseKind, Causal, CausalNotice, CausalSettings, CausalStep, Condition, Expectation,
};
pub use clustering::{
    ClusterCount, ClusterRoles, ClusterSettings, Clustering, FuzzifierChoice, NamedClusters,
};
pub use columns::{Columns, Exclusion};
pub use error::Error;
pub use gloaming_allometry as allometry;
pub use gloaming_cluster as cluster;
pub use gloaming_inference as inference;
pub use gloaming_kernel::{Error as InputError, Progress, SettingError};
pub use gloaming_models as models;
pub use gloaming_sets as sets;
pub use gloaming_solve as solve;
pub use gloaming_table::{self as table, Remedy, Table};
pub use learning::{
    AnyFit, ClassValidation, Classification, Fit, FitRequest, FitSettings, LabelType, Learner,
    NamedClassifier, NamedRegression, Validation,
};
pub use model::Model;
pub use ndarray;
pub use notice::{Notice, Places};
pub use predict::{Answers, LearnedAnswers, PredictSettings, Predictor};
pub use rows::Rows;
pub use series::{Lag, Lags};
pub use settings::GivenSettings;
