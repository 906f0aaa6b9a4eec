//! The faults that a project knows of. Each excuses a range of inputs, and the promise must hold outside them.

use anyhow::{Result, ensure};

use super::{Function, Implementation, NamedRange, Promise, Role};
use crate::number::Region;

const MOST_BOXES: usize = 200;

impl Promise {
    /// Boxes that hold the inputs which it covers and no known fault excuses.
    pub fn outside_faults(&self) -> Vec<Region> {
        let excused = self.known_faults.iter().filter_map(|fault| fault.inputs.as_ref());
        excused.fold(vec![self.domain.arguments.clone()], |rest, excused| {
            rest.iter().flat_map(|region| region.without(excused)).collect()
        })
    }
}

impl Function {
    /// Makes named ranges of an implementation's known faults and of what they leave, so that a record has figures for
    /// each. They take the place of any that it had.
    pub fn measure_faults_apart(&mut self, implementation: &Implementation) -> Result<()> {
        let Implementation { function, ty, variant, promise, .. } = implementation;
        let whose = variant.as_ref().map_or(String::new(), |variant| format!(" of {variant}"));
        let [inside, outside] = [format!("known fault{whose}, "), format!("outside the known faults{whose}, ")];
        let ranges = &mut self.typed.get_mut(ty).expect("it has the type").ranges;
        ranges.retain(|range| !range.name.starts_with(&inside) && !range.name.starts_with(&outside));

        let faults = promise.iter().flat_map(|promise| &promise.known_faults);
        let excused: Vec<_> = faults.filter_map(|fault| fault.inputs.clone()).collect();
        let rest = promise.as_ref().filter(|_| !excused.is_empty()).map(Promise::outside_faults).unwrap_or_default();
        ensure!(
            rest.len() <= MOST_BOXES,
            "the known faults of `{function}` cut its inputs into more than {MOST_BOXES} parts: join some of them"
        );
        for (name, regions, role) in [(inside, excused, Role::Fault), (outside, rest, Role::OutsideFaults)] {
            for (region, number) in regions.into_iter().zip(1..) {
                NamedRange::add(ranges, &format!("{name}part {number}"), region, role)?;
            }
        }
        Ok(())
    }
}
