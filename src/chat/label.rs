//! Enums whose variants are plain names, spelled alike in the store, the settings, JSON and words.

macro_rules_attribute::attribute_alias! {
    #[apply(Label!)] =
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray, strum::VariantNames)]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")];
}
