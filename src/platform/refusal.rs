//! Why the platform would refuse a package, or fail to run it.

#[derive(Clone, Debug)]
pub enum Refusal {
    BrokenManifest,
}
