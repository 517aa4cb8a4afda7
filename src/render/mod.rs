//! Views and notices as messages and pictures. It knows no rule system.

pub mod markdown;
pub mod message;
pub mod pages;
pub mod picture;

pub use message::{Button, Form, Menu, MenuItem, Message, Row, Style, Tone};
