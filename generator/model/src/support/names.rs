//! Names that people type, and what to say when one is unknown.

use anyhow::{Error, anyhow};

/// The candidate that takes the fewest edits to reach.
pub fn nearest<'a>(given: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Edit distance is quadratic, and no valid name is this long.
    let given: String = given.to_lowercase().chars().take(64).collect();
    candidates.into_iter().min_by_key(|candidate| strsim::damerau_levenshtein(&given, candidate))
}

pub fn unknown<'a>(kind: &str, given: &str, candidates: impl IntoIterator<Item = &'a str>) -> Error {
    match nearest(given, candidates) {
        Some(name) => anyhow!("unknown {kind} `{given}`: did you mean `{name}`?"),
        None => anyhow!("unknown {kind} `{given}`"),
    }
}

/// Adds the nearest name to serde's "unknown field `a`, expected one of `b`, `c`".
pub fn with_suggestion(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let lists_names = message.starts_with("unknown field") || message.starts_with("unknown variant");
    match quoted.next().filter(|_| lists_names).and_then(|given| nearest(given, quoted)) {
        Some(name) => format!("{message}: did you mean `{name}`?"),
        None => message.to_owned(),
    }
}

/// An enum whose variants have one name each, in flags and files alike. Letter case does not matter.
#[macro_export]
macro_rules! named_enum {
    ($(#[$attribute:meta])* pub enum $enum:ident ($kind:literal) {
        $($(#[$doc:meta])* $variant:ident = $name:literal),* $(,)?
    }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[serde(into = "&str", try_from = "String")]
        pub enum $enum {
            $($(#[$doc])* $variant),*
        }

        impl $enum {
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),*
                }
            }

            /// Far quicker than `parse` where there is none, since that looks for a suggestion.
            pub fn with_name(text: &str) -> Option<Self> {
                Self::ALL.into_iter().find(|value| value.name().eq_ignore_ascii_case(text.trim()))
            }
        }

        impl std::str::FromStr for $enum {
            type Err = anyhow::Error;

            fn from_str(text: &str) -> anyhow::Result<Self> {
                Self::with_name(text).ok_or_else(|| $crate::support::names::unknown($kind, text, [$($name),*]))
            }
        }

        impl TryFrom<String> for $enum {
            type Error = anyhow::Error;

            fn try_from(text: String) -> anyhow::Result<Self> {
                text.parse()
            }
        }

        impl From<$enum> for &'static str {
            fn from(value: $enum) -> Self {
                value.name()
            }
        }

        impl std::fmt::Display for $enum {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}
pub use named_enum;

/// Whether `name` is `start`, or continues it after a dash.
pub fn starts_with_words(name: &str, start: &str) -> bool {
    name.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}
