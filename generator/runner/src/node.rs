//! The socket, as the script that ulpgen gives to Node provides it.

use std::io::{Read, Result, Write};

#[link(wasm_import_module = "socket")]
unsafe extern "C" {
    fn receive(start: *mut u8, len: usize) -> usize;
    fn send(start: *const u8, len: usize) -> usize;
}

pub struct Socket;

impl Read for &Socket {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        // SAFETY: the script writes only within the buffer.
        Ok(unsafe { receive(buffer.as_mut_ptr(), buffer.len()) })
    }
}

impl Write for &Socket {
    fn write(&mut self, buffer: &[u8]) -> Result<usize> {
        // SAFETY: the script reads only within the buffer.
        Ok(unsafe { send(buffer.as_ptr(), buffer.len()) })
    }

    fn flush(&mut self) -> Result<()> {
        Ok(())
    }
}
