//! What a monitor is.

use super::scene::Scene;
use crate::{
    mind::shared::insights::{Charter, Finding},
    store::Result,
};

pub trait Monitor {
    fn charter(&self) -> Charter;

    /// All that holds now. It takes the place of what the monitor found before.
    fn look(&self, scene: &Scene) -> Result<Vec<Finding>>;
}
