//! crrl's GLS254 group and its Ed25519, behind the C functions of include/crrl.h.
use std::slice;

use upstream::ed25519::{PrivateKey, PublicKey};
use upstream::gls254::{Point, Scalar};

fn deliver(out: &mut [u8; 32], product: Point) -> i32 {
    *out = product.encode(); // The identity encodes as zeros.
    product.isneutral() as i32
}

#[no_mangle]
pub extern "C" fn crrl_gls254_multiply(out: &mut [u8; 32], n: &[u8; 32], p: &[u8; 32]) -> i32 {
    let mut point = Point::NEUTRAL;
    point.set_decode(p); // Invalid bytes leave the identity.
    point *= Scalar::decode_reduce(n);
    deliver(out, point)
}

#[no_mangle]
pub extern "C" fn crrl_gls254_multiply_base(out: &mut [u8; 32], n: &[u8; 32]) -> i32 {
    deliver(out, Point::mulgen(&Scalar::decode_reduce(n)))
}

#[no_mangle]
pub extern "C" fn crrl_ed25519_public(pk: &mut [u8; 32], seed: &[u8; 32]) {
    *pk = PrivateKey::from_seed(seed).public_key.encode();
}

/// C may pass a null pointer for an empty message.
unsafe fn message<'a>(m: *const u8, length: usize) -> &'a [u8] {
    if length == 0 {
        &[]
    } else {
        slice::from_raw_parts(m, length)
    }
}

#[no_mangle]
pub unsafe extern "C" fn crrl_ed25519_sign(out: &mut [u8; 64], m: *const u8, length: usize, seed: &[u8; 32]) {
    *out = PrivateKey::from_seed(seed).sign_raw(message(m, length));
}

#[no_mangle]
pub unsafe extern "C" fn crrl_ed25519_verify(signature: &[u8; 64], m: *const u8, length: usize, pk: &[u8; 32]) -> i32 {
    PublicKey::decode(pk).is_some_and(|key| key.verify_raw(signature, message(m, length))) as i32 - 1
}
