//! Views and notices as text and pictures.

pub mod picture;
