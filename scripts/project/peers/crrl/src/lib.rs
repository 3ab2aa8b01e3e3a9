//! crrl's GLS254 group behind the C functions of include/crrl.h.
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
