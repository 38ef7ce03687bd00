//! The LLM gateway's rules: which models it serves, and for how long the budget lasts.

use std::time::Duration;

use serde_json::{Value, json};

use super::ModelReply;
use crate::idx::Idx;
use crate::outcome::run::{Completion, Exchange};
use crate::package::Manifest;
use crate::source::json::{self, Json};
use crate::source::{Place, Source};

/// The platform's own mock counts tokens in this way.
const CHARACTERS_A_TOKEN: usize = 4;

pub struct Gateway<'a> {
    manifest: &'a Manifest,
    calls: u64,
    tokens: u64,
    pub completions: Vec<Completion>,
}

pub struct HttpResponse {
    pub status: u16,
    pub body: Value,
}

impl<'a> Gateway<'a> {
    pub fn new(manifest: &'a Manifest) -> Self {
        Self {
            manifest,
            calls: 0,
            tokens: 0,
            completions: Vec::new(),
        }
    }

    /// The request, if the model is to be asked.
    pub fn admit(&self, body: String) -> Result<Place, HttpResponse> {
        let budget = self.manifest.llm.as_ref();
        let budget = budget.ok_or_else(|| refusal(401, "unauthorized"))?;
        let document = json::parse(&Source::unnamed(body).whole());
        let request = document.map_err(|_| refusal(400, "invalid_request"))?.root;
        let model = request.json().get("model").map(Json::text);
        let is_listed = |model: &str| budget.models.iter().any(|listed| listed == model);
        if !budget.models.is_empty() && model.is_some_and(|model| !is_listed(&model)) {
            return Err(refusal(403, "model_not_allowed"));
        }
        let is_used_up = |used, limit: Option<u64>| limit.is_some_and(|limit| used >= limit);
        if is_used_up(self.calls, budget.max_calls) || is_used_up(self.tokens, budget.max_tokens) {
            return Err(refusal(429, "out_of_usage"));
        }
        Ok(request)
    }

    pub fn respond(
        &mut self,
        request: Place,
        reply: ModelReply,
        call: Option<Idx<Exchange>>,
        took: Duration,
    ) -> HttpResponse {
        let reply = match reply {
            ModelReply::Echo => Some(last_user_message(request.json())),
            ModelReply::Text(text) => Some(text),
            ModelReply::Fail => None,
        };
        let response = match &reply {
            Some(text) => self.charge(request.json(), text),
            None => refusal(502, "upstream_error"),
        };
        self.completions.push(Completion {
            request,
            reply,
            call,
            took,
        });
        response
    }

    fn charge(&mut self, request: Json<'_>, reply: &str) -> HttpResponse {
        let prompt: String = messages(request).map(content).collect();
        let prompt_tokens = tokens(&prompt);
        let reply_tokens = tokens(reply);
        self.calls += 1;
        self.tokens += prompt_tokens + reply_tokens;
        let message = json!({"role": "assistant", "content": reply});
        let body = json!({
            "id": format!("local-{}", self.calls),
            "object": "chat.completion",
            "model": request.get("model").map(Json::text),
            "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
            "usage": {
                "prompt_tokens": prompt_tokens,
                "completion_tokens": reply_tokens,
                "total_tokens": prompt_tokens + reply_tokens,
            },
        });
        HttpResponse { status: 200, body }
    }
}

fn refusal(status: u16, code: &str) -> HttpResponse {
    let body = json!({"error": code});
    HttpResponse { status, body }
}

fn messages(request: Json<'_>) -> impl Iterator<Item = Json<'_>> {
    request.get("messages").into_iter().flat_map(Json::items)
}

fn content(message: Json<'_>) -> String {
    let content = message.get("content");
    content.map(|text| text.text().into()).unwrap_or_default()
}

fn last_user_message(request: Json<'_>) -> String {
    let is_users = |message: &Json<'_>| message.get("role").map(Json::raw_content) == Some("user");
    let last = messages(request).filter(is_users).last();
    last.map(content).unwrap_or_default()
}

fn tokens(text: &str) -> u64 {
    (text.chars().count() / CHARACTERS_A_TOKEN + 1) as u64
}
