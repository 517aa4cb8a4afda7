//! Every numbered rule, and every worked example.
