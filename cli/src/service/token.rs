//! The bearer token.

use crate::failure::{Failure, Outcome};
use hyper::{HeaderMap, header::AUTHORIZATION};
use subtle::ConstantTimeEq;

/// clap is not told of this variable, since its help would show the value.
const VARIABLE: &str = "SNOWMINT_TOKEN";

pub struct Token(String);

impl Token {
    /// An empty token is refused: it is most likely a secret that failed to load, and must not open the service.
    pub fn or_variable(given: Option<String>) -> Outcome<Option<Self>> {
        let from_variable = || std::env::var_os(VARIABLE).map(|token| token.to_string_lossy().into_owned());
        let Some(token) = given.or_else(from_variable) else { return Ok(None) };
        let token = token.trim();
        if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            let message = format!("the token in --token or {VARIABLE} must be ASCII with no spaces, and not empty");
            return Err(Failure::usage(message));
        }
        Ok(Some(Self(token.into())))
    }

    pub fn is_in(&self, headers: &HeaderMap) -> bool {
        let credentials = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        credentials.is_some_and(|(scheme, token)| {
            scheme.eq_ignore_ascii_case("bearer") && token.trim().as_bytes().ct_eq(self.0.as_bytes()).into()
        })
    }
}
