//! Internal to subproblem: the engine of the playground, as WebAssembly.
//!
//! An instance answers one request. The host writes it as JSON where [`request_space`] says, and
//! calls [`answer`], which hands the reply to the host's `reply`. `playground/src/engine/protocol.js`
//! declares both.

#![cfg(target_family = "wasm")]
#![expect(unsafe_code, reason = "imports and exports are unsafe to declare")]

mod jobs;
mod math;
mod printed;

use std::cell::RefCell;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    // The host only reads the text, and checks its bounds.
    safe fn reply(json: *const u8, length: usize);
    safe fn panicked(message: *const u8, length: usize);
}

thread_local! {
    static REQUEST: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Makes room for a request of this many bytes.
#[unsafe(no_mangle)]
pub extern "C" fn request_space(length: usize) -> *mut u8 {
    REQUEST.with_borrow_mut(|request| {
        *request = vec![0; length];
        request.as_mut_ptr()
    })
}

/// Gives the host this many bytes to keep, in which to set its stack aside.
#[unsafe(no_mangle)]
pub extern "C" fn stack_space(length: usize) -> *mut u64 {
    Vec::<u64>::with_capacity(length.div_ceil(size_of::<u64>()))
        .leak()
        .as_mut_ptr()
}

/// Answers the request.
#[unsafe(no_mangle)]
pub extern "C" fn answer() {
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.to_string();
        panicked(message.as_ptr(), message.len());
    }));
    let request = serde_json::from_slice(&REQUEST.take()).expect("the host sends a request");
    let json = jobs::answer(&request).to_string();
    reply(json.as_ptr(), json.len());
}
