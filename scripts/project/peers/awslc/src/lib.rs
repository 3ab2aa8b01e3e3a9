//! Bundles AWS-LC's C library into one static archive. The wrappers call it directly.
extern crate aws_lc_sys;
