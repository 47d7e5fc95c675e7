//! What another agent can do with the memory, whether it asks over HTTP or by an MCP tool.

mod caller;
pub mod episodes;
pub mod groups;
pub mod insights;
pub mod open_loops;
mod page;
pub mod search;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use strum::{EnumIter, EnumString, IntoStaticStr};

use super::fault::Fault;
pub use caller::{Caller, scope_of};

pub const MAX_REQUEST_BYTES: usize = 2 << 20;

/// Those that are tools. The name is the tool's, and the `operationId` in the OpenAPI description.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, EnumIter, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Operation {
    AddEpisode,
    Search,
    ListFacts,
    ListOpenLoops,
    GetInsights,
    ListGroups,
    GetEpisode,
    DeleteEpisode,
    DeleteGroup,
}

impl Operation {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn erases(self) -> bool {
        matches!(self, Self::DeleteEpisode | Self::DeleteGroup)
    }

    pub fn only_reads(self) -> bool {
        !self.erases() && self != Self::AddEpisode
    }

    pub async fn carry_out(self, caller: Caller, arguments: Value) -> Result<Value, Fault> {
        match self {
            Self::AddEpisode => episodes::add(caller, parse(arguments)?).await,
            Self::Search => search::search(caller, parse(arguments)?).await,
            Self::ListFacts => search::facts(caller, parse(arguments)?).await,
            Self::ListOpenLoops => open_loops::list(caller, parse(arguments)?).await,
            Self::GetInsights => insights::find(caller, parse(arguments)?).await,
            Self::ListGroups => groups::list(caller, parse(arguments)?).await,
            Self::GetEpisode => episodes::show(caller, parse(arguments)?).await,
            Self::DeleteEpisode => episodes::erase(caller, parse(arguments)?).await,
            Self::DeleteGroup => groups::erase(caller, parse(arguments)?).await,
        }
    }
}

/// The error names the field.
fn parse<T: DeserializeOwned>(arguments: Value) -> Result<T, Fault> {
    serde_path_to_error::deserialize(arguments).map_err(|it| Fault::bad_request(it.to_string()))
}
