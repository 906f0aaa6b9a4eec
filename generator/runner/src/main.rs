//! A worker for the `neon` and `wasm` targets. It is apart from ulpgen, since MPFR need not be built for those.
//!
//! It speaks the protocol of ulpgen's `target/protocol.rs`, and greets with the hash of the kernels' source.

use std::io::{self, BufRead, BufReader, Read, Write};

use ulpwise::registry::{Backend, Column, Form, Function};

const SOURCE_HASH: &str = env!("SOURCE_HASH");

#[cfg(target_arch = "wasm32")]
mod node;

fn main() -> io::Result<()> {
    cfg_select! {
        target_arch = "wasm32" => serve(&node::Socket),
        _ => {
            use std::os::fd::AsFd;
            serve(&std::fs::File::from(io::stdin().as_fd().try_clone_to_owned()?))
        }
    }
}

fn serve(mut socket: impl Read + Write + Copy) -> io::Result<()> {
    writeln!(socket, r#"ulpgen-protocol 1 {{"version": "{SOURCE_HASH}"}}"#)?;
    let (mut reader, mut line) = (BufReader::new(socket), String::new());
    while reader.read_line(&mut line)? > 0 {
        let words: Vec<_> = line.split_whitespace().collect();
        let [name, ty, rows, _, _, tier, ..] = words[..] else { panic!("a bad request") };
        let function = Function::named(name).expect("the same catalog");
        let kernel = function.in_tier(tier).expect("the same tiers");
        let format = kernel.formats.iter().copied().find(|format| format!("{format:?}").eq_ignore_ascii_case(ty));
        let (format, rows) = (format.expect("the same types"), rows.parse::<usize>().expect("a count"));

        // In words, for their alignment.
        let blank = |column: &Column| (vec![0_u64; rows], rows * column.format(format).bytes());
        let mut arguments: Vec<_> = function.signature.arguments.iter().map(blank).collect();
        let mut results: Vec<_> = function.signature.results.iter().map(blank).collect();
        arguments.iter_mut().try_for_each(|column| reader.read_exact(bytes(column)))?;
        let arguments: Vec<_> = arguments.iter_mut().map(|column| &*bytes(column)).collect();
        let mut results: Vec<_> = results.iter_mut().map(bytes).collect();
        kernel.runners.run(format, Form::Slice(Backend::best()), &arguments, &mut results);
        socket.write_all(&[b"ok\n", &results.concat()[..], b"end\n"].concat())?;
        line.clear();
    }
    Ok(())
}

fn bytes((words, len): &mut (Vec<u64>, usize)) -> &mut [u8] {
    &mut bytemuck::cast_slice_mut(words)[..*len]
}
