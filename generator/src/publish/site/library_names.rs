//! What people call a library, worked out from the identity that its records are filed under.

use crate::catalog::{Catalog, Identity, Target, c_library};

/// How PoCL's names for a CPU start.
const CPU_DEVICES: [&str; 3] = ["pthread-", "cpu-", "basic-"];

const GENERIC: &str = "generic code";

pub struct Name {
    /// Such as "SLEEF 3.9 (1 ULP)".
    pub library: String,
    /// The same without the version or the maker, for a plot.
    pub short: String,
    /// What else changes its results, such as "AVX-512, AMD".
    pub variant: String,
}

impl Name {
    pub fn of(catalog: &Catalog, identity: &Identity) -> Self {
        let plain = |name: &str| Self { library: name.to_owned(), short: name.to_owned(), variant: String::new() };
        match catalog.optional_target(identity.name.as_str()) {
            _ if catalog.is_project() => plain(&identity.description),
            Some(target) if target.name != identity.name => Self::of_version(target, identity),
            Some(target) if target.driver.has_own_library() => {
                // With no record there is no version or device to name.
                let general = target.listing.title.as_ref().and_then(|title| title.split(" (").next());
                plain(general.filter(|title| !title.contains('{')).unwrap_or(&target.description))
            }
            _ => match identity.description.split_once(" on ").filter(|_| c_library::is_identity(&identity.name)) {
                Some((library, variant)) => Self { variant: variant.to_owned(), ..plain(library) },
                None => plain(identity.name.as_str()),
            },
        }
    }

    fn of_version(target: &Target, identity: &Identity) -> Self {
        let described = identity.description.strip_prefix(&target.description);
        let described = described.and_then(|rest| rest.strip_prefix(" (")?.strip_suffix(')')?.split_once(", "));
        let words = &identity.name.as_str()[target.name.as_str().len() + 1..];
        let (version, variant) = described.or(words.split_once('-')).unwrap_or((words, ""));

        let is_cpu = CPU_DEVICES.iter().any(|start| variant.starts_with(start));
        let maker = ["AMD", "Intel"].into_iter().find(|maker| is_cpu && variant.contains(maker));
        let title = target.listing.title.clone().unwrap_or(format!("{} {{version}}", target.description));
        let title = title.replace("{device}", if is_cpu { "a CPU" } else { variant });
        let library = title.replace("{version}", brief(version));
        let short = title.replace(" {version}", "").replace("{version}", brief(version)).replace("Intel ", "");
        let variant = maker.unwrap_or(variant).replace("def path", GENERIC).replace("avx512 path", "AVX-512");
        Self { library, short, variant }
    }

    /// Whether it ran without its code for that CPU, and so more slowly than it can.
    pub fn is_generic(&self) -> bool {
        self.variant.contains(GENERIC)
    }
}

/// `3.9.0` is 3.9, and `3.1+debian` is 3.1.
fn brief(version: &str) -> &str {
    let upstream = version.split('+').next().unwrap_or(version);
    upstream.strip_suffix(".0").filter(|rest| rest.contains('.')).unwrap_or(upstream)
}
