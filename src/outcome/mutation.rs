//! What small mistakes in the best solution showed about the tests.
