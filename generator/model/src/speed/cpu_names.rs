//! What people call a CPU, from the family and model that it reports.

use std::ops::RangeInclusive;

/// By family and model.
const CORES: [(u32, RangeInclusive<u32>, &str); 16] = [
    (6, 63..=63, "Intel Haswell"),
    (6, 79..=79, "Intel Broadwell"),
    (6, 85..=85, "Intel Skylake or Cascade Lake"),
    (6, 106..=106, "Intel Ice Lake"),
    (6, 108..=108, "Intel Ice Lake"),
    (6, 143..=143, "Intel Sapphire Rapids"),
    (6, 173..=174, "Intel Granite Rapids"),
    (6, 207..=207, "Intel Emerald Rapids"),
    (23, 0x30..=0xaf, "AMD Zen 2"),
    (25, 0x00..=0x0f, "AMD Zen 3"),
    (25, 0x10..=0x1f, "AMD Zen 4"),
    (25, 0x20..=0x5f, "AMD Zen 3"),
    (25, 0x60..=0xaf, "AMD Zen 4"),
    (26, 0x00..=0x2f, "AMD Zen 5"),
    (26, 0x40..=0x4f, "AMD Zen 5"),
    (26, 0x60..=0x7f, "AMD Zen 5"),
];

/// `cpu` is as a run stores it, and stands for itself if its core is not known.
pub fn common_name(cpu: &str) -> String {
    let known = || {
        let (family, model) = cpu.rsplit_once("(family ")?.1.strip_suffix(')')?.split_once(", model ")?;
        let (family, model): (u32, u32) = (family.parse().ok()?, model.parse().ok()?);
        CORES.iter().find(|(own, models, _)| *own == family && models.contains(&model)).map(|&(.., name)| name)
    };
    known().unwrap_or(cpu).to_owned()
}
