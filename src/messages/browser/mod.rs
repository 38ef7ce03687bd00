//! The words of the browser.
