//! The MCP server, on standard input and output.

pub mod folder;
mod input;
pub mod tools;

use anyhow::Result;
use moth_core::redact::redact;
use moth_store::Store;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListResourcesResult,
    ListToolsResult, PaginatedRequestParams, ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult,
    Resource, ResourceContents, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use self::folder::DefaultFolder;
use crate::actions::views;
use crate::json::Fields;
use crate::render;

/// Some clients show only this until the model looks the tools up, so it names them and says when to use them.
const INSTRUCTIONS: &str = "Moth remembers this project's errors and what fixed them. When a command, build or test fails, \
    call analyze_error with its output, the command and cwd before you edit anything: it returns the cause, the best first \
    fix, and what has worked or failed here before. After you have made a change and run its check, call \
    remember_fix_result with the outcome, passed or failed. The resource moth://playbook has the commands that work here.";

const PLAYBOOK: &str = "moth://playbook";
const MARKDOWN: &str = "text/markdown";

#[derive(Default, clap::Args)]
pub struct Args {
    /// Also offer mnemosyne_status and mnemosyne_learn
    #[arg(long)]
    lessons: bool,
}

struct Server {
    lessons: bool,
}

pub fn run(args: Args) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let served = runtime.block_on(async {
        let transport = AsyncRwTransport::new_server(input::checked_messages(), tokio::io::stdout());
        match (Server { lessons: args.lessons }).serve(transport.with_max_line_length(usize::MAX)).await {
            Ok(running) => running.waiting().await.map(drop).map_err(Into::into),
            // A client may only want to see that the server starts.
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error.into()),
        }
    });
    runtime.shutdown_background();
    served
}

impl Server {
    fn tools(&self) -> Vec<Tool> {
        let mut tools: Vec<Tool> = serde_json::from_str(tools::DEFINITIONS).expect("the tool list is valid");
        tools.retain(|tool| self.handler(&tool.name).is_some());
        tools
    }

    /// None for a tool that this server does not offer.
    fn handler(&self, name: &str) -> Option<tools::Handler> {
        let mut offered = tools::ON_ERRORS.iter().chain(tools::ON_LESSONS.iter().filter(|_| self.lessons));
        offered.find(|(known, _)| *known == name).map(|(_, handler)| *handler)
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_resources().enable_tools().build())
            .with_server_info(Implementation::new("moth", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let about =
            "The commands that work in this repository with their set-up, dead ends, and tests that already fail.";
        let playbook = Resource::new(PLAYBOOK, "playbook").with_description(about).with_mime_type(MARKDOWN);
        Ok(ListResourcesResult::with_all_items(vec![playbook]))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        if request.uri != PLAYBOOK {
            return Err(ErrorData::resource_not_found(format!("Moth's one resource is {PLAYBOOK}"), None));
        }
        let folder = DefaultFolder::of(&context.peer).await;
        let read = || Ok(render::playbook::markdown(&views::playbook(&mut Store::at(&folder.path)?)?));
        let text =
            read().map_err(|error| ErrorData::internal_error(redact(&render::error(&error)).to_string(), None))?;
        Ok(ReadResourceResult::new(vec![ResourceContents::text(text, PLAYBOOK).with_mime_type(MARKDOWN)]).into())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = self.handler(&request.name) else {
            return Err(ErrorData::invalid_params("Moth has no tool of that name", None));
        };
        let arguments = Fields(request.arguments.unwrap_or_default());
        let names_its_folder =
            arguments.0.get("cwd").and_then(|cwd| cwd.as_str()).is_some_and(|cwd| !cwd.trim().is_empty());
        let default = if names_its_folder { DefaultFolder::own() } else { DefaultFolder::of(&context.peer).await };
        let result = std::panic::catch_unwind(|| tool(arguments, &default))
            .unwrap_or_else(|_| Err(anyhow::anyhow!("a fault in Moth itself")));
        // A refusal is a result, not a protocol error, so that the model can read it and try again.
        let refusal = |error| CallToolResult::error(vec![ContentBlock::text(redact(&render::error(&error)).as_str())]);
        Ok(result.map_or_else(refusal, CallToolResult::structured).into())
    }
}
