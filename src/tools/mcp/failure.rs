//! Why a server or a call failed, in words that hold no address and no key.

use std::{error::Error, iter};

use rmcp::{
    ServiceError,
    service::ClientInitializeError,
    transport::{DynamicTransportError, streamable_http_client::StreamableHttpError},
};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ToolFailure {
    /// The tool ran and said that it failed, or rejected the arguments. These are the server's
    /// words, which may quote the call, so they are not for the log.
    #[error("{0}")]
    Reported(String),
    /// It hung, died, cannot be reached or is not allowed. These are our own words.
    #[error("{0}")]
    Broken(String),
}

impl ToolFailure {
    pub fn not_allowed() -> Self {
        Self::Broken("no such tool is allowed".to_owned())
    }
}

const ENDED: &str = "the server ended, or closed the connection";
const NOT_MCP: &str = "the server's answer is not MCP";
const TOO_LARGE: &str = "the server's answer is too large";

pub fn of_start(error: &ClientInitializeError) -> String {
    match error {
        ClientInitializeError::TransportError { error, .. } => of_transport(error),
        ClientInitializeError::ConnectionClosed(_) => ENDED.to_owned(),
        ClientInitializeError::JsonRpcError(error) => refusal(error),
        _ => NOT_MCP.to_owned(),
    }
}

pub fn of_request(error: &ServiceError) -> String {
    match error {
        ServiceError::TransportSend(error) => of_transport(error),
        ServiceError::TransportClosed | ServiceError::Cancelled { .. } => ENDED.to_owned(),
        ServiceError::McpError(error) => refusal(error),
        ServiceError::ResponseTooLarge { .. } | ServiceError::ListPaginationExceeded { .. } => {
            TOO_LARGE.to_owned()
        }
        _ => NOT_MCP.to_owned(),
    }
}

fn answered(status: u16) -> String {
    format!("the server answered with status {status}")
}

fn refusal(error: &rmcp::ErrorData) -> String {
    format!("the server refused, with error {}", error.code.0)
}

fn of_transport(error: &DynamicTransportError) -> String {
    use StreamableHttpError as Http;
    let mut causes =
        iter::successors(Some(&*error.error as &(dyn Error + 'static)), |&it| it.source());
    match causes.find_map(|it| it.downcast_ref::<Http<reqwest::Error>>()) {
        Some(Http::AuthRequired(_) | Http::InsufficientScope(_)) => {
            "the server wants another token".to_owned()
        }
        Some(Http::Client(_)) => "the server cannot be reached".to_owned(),
        Some(Http::HttpStatus(error)) => answered(error.status),
        Some(Http::ResponseBodyTooLarge { .. }) => TOO_LARGE.to_owned(),
        Some(Http::UnexpectedServerResponse(words)) => {
            let status =
                words.strip_prefix("HTTP ").and_then(|it| it.get(..3)?.parse::<u16>().ok());
            status.map_or(NOT_MCP.to_owned(), answered)
        }
        Some(Http::UnexpectedContentType(_)) => NOT_MCP.to_owned(),
        _ => ENDED.to_owned(),
    }
}
