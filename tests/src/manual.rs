//! Compiles and runs the examples in the README and under `docs`.

macro_rules! pages {
    ($($module:ident $path:literal)*) => {$(
        #[doc = include_str!(concat!("../../", $path))]
        mod $module {}
    )*};
}

pages! {
    readme "README.md"
    comparison "docs/comparison.md"
    internals "docs/internals.md"
    limits "docs/limits.md"
    recipes "docs/recipes.md"
}
