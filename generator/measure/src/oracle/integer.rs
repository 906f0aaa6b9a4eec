//! The integer intrinsics, defined a bit at a time.

use model::definition::Oracle;
use model::number::{Row, Type};

/// The number whose bit `i` is `bit(i)`.
fn assemble(width: u32, bit: impl Fn(u32) -> bool) -> u64 {
    (0..width).filter(|&i| bit(i)).map(|i| 1 << i).sum()
}

/// Bit `i` of a word of that width, which goes on for ever as its sign or as zeros.
fn extended(word: u64, width: u32, is_signed: bool, i: u32) -> bool {
    (i < width || is_signed) && word >> i.min(width - 1) & 1 == 1
}

/// Long multiplication, modulo `2^128`.
fn product(x: impl Fn(u32) -> bool, y: impl Fn(u32) -> bool) -> u128 {
    let x: u128 = (0..128).filter(|&i| x(i)).map(|i| 1 << i).sum();
    (0..128).filter(|&i| y(i)).fold(0, |sum, i| sum.wrapping_add(x << i))
}

pub fn result(oracle: Oracle, ty: Type, input: Row) -> u64 {
    let (width, is_signed) = (ty.width(), ty.limits()[0] < 0);
    let bit = |i: u32| input[0] >> i & 1 == 1;
    let low_bits = |argument: usize, count: u32| move |i| extended(input[argument], count, is_signed, i);
    let joined = |i: u32| input[i as usize / 32] >> (i % 32) & 1 == 1;
    let value = |argument: usize| ty.integer(input[argument]);
    match oracle {
        Oracle::Brev => assemble(width, |i| bit(width - 1 - i)),
        Oracle::BytePerm => assemble(32, |i| joined(8 * (input[2] as u32 / 16_u32.pow(i / 8) % 8) + i % 8)),
        Oracle::Clz => (0..width).rev().take_while(|&i| !bit(i)).count() as u64,
        Oracle::Ffs => (0..width).find(|&i| bit(i)).map_or(0, |i| u64::from(i) + 1),
        Oracle::Fns => {
            let (base, offset) = (input[1] as u32, Type::I32.integer(input[2]));
            let places: Vec<u32> = match offset {
                _ if base >= width => Vec::new(),
                ..0 => (0..=base).rev().collect(),
                0 => vec![base],
                1.. => (base..width).collect(),
            };
            places.into_iter().filter(|&i| bit(i)).nth(offset.abs().max(1) as usize - 1).unwrap_or(u32::MAX).into()
        }
        Oracle::FunnelshiftL => assemble(32, |i| joined(i + 32 - input[2] as u32 % 32)),
        Oracle::FunnelshiftLc => assemble(32, |i| joined(i + 32 - input[2].min(32) as u32)),
        Oracle::FunnelshiftR => assemble(32, |i| joined(i + input[2] as u32 % 32)),
        Oracle::FunnelshiftRc => assemble(32, |i| joined(i + input[2].min(32) as u32)),
        Oracle::Hadd => ty.wrap((value(0) + value(1)).div_euclid(2)),
        Oracle::Mul24 => ty.wrap(product(low_bits(0, 24), low_bits(1, 24)) as i128),
        Oracle::Mulhi => ty.wrap((product(low_bits(0, width), low_bits(1, width)) >> width) as i128),
        Oracle::Popc => (0..width).filter(|&i| bit(i)).count() as u64,
        Oracle::Rhadd => ty.wrap((value(0) + value(1) + 1).div_euclid(2)),
        Oracle::Sad => ty.wrap(value(0).max(value(1)) - value(0).min(value(1)) + i128::from(input[2])),
        _ => unreachable!("`{oracle}` takes floats"),
    }
}
