//! What a file of records leaves out, so that the data folder stays small: nulls, the figures that a range shares with
//! the whole, and the repeats and decimal points in a plot.

use itertools::Itertools;
use serde_json::{Map, Value};

/// A range that lacks one of these has the value that it has in `all`.
const SHARED: [&str; 18] = [
    "method",
    "inputs",
    "max_ulp",
    "worst_input",
    "worst_result",
    "worst_correct",
    "wrong_specials",
    "wrong_special_input",
    "wrong_special_result",
    "misrounded",
    "correctly_rounded_share",
    "mean_ulp",
    "bias_ulp",
    "histogram",
    "max_absolute",
    "max_absolute_input",
    "max_relative",
    "max_relative_input",
];
const HEIGHTS: [&str; 2] = ["by_magnitude", "close_up"];
/// In a plot, `+5` stands for five more of the height before it. No plot has more bins than this.
const MOST_REPEATS: usize = 256;

type Object = Map<String, Value>;

pub fn pack(file: &mut Value) {
    for record in objects(file.get_mut("records")) {
        let all = record["all"].clone();
        for figures in range_figures(record) {
            figures.retain(|key, value| !SHARED.contains(&&**key) || all[key] != *value);
        }
        record["all"].as_object_mut().into_iter().for_each(drop_nulls);
        for mode in objects(record.get_mut("environment").and_then(|it| it.get_mut("modes"))) {
            mode["all"].as_object_mut().into_iter().for_each(drop_nulls);
        }
        objects(record.get_mut("properties")).for_each(drop_nulls);
        plots(record).for_each(|heights| *heights = heights_as_text(heights.as_array().expect("it is a list")).into());
    }
}

/// What is not as [`pack`] leaves it stays as it is, for serde to refuse.
pub fn unpack(file: &mut Value) {
    for record in objects(file.get_mut("records")) {
        let all = record.get("all").cloned().unwrap_or_default();
        for figures in range_figures(record) {
            for (key, value) in SHARED.into_iter().filter_map(|key| Some((key, all.get(key)?))) {
                figures.entry(key).or_insert_with(|| value.clone());
            }
        }
        for heights in plots(record) {
            let words = match &heights {
                Value::String(text) => text.split_whitespace().map(height_of_word).collect(),
                Value::Array(items) => items.clone(),
                _ => continue,
            };
            *heights = with_repeats(words).into();
        }
    }
}

/// A word for each height: `-` for none, a whole number for so many thousandths, and otherwise the number itself.
fn heights_as_text(heights: &[Value]) -> String {
    let word = |height: &Value| {
        let thousandths = height.as_f64().map(|height| (height * 1000.0).round() as u32);
        match height {
            _ if let Some(count) = thousandths.filter(|&it| *height == f64::from(it) / 1000.0) => count.to_string(),
            Value::Null => "-".to_owned(),
            Value::String(infinity) => infinity.clone(),
            _ => height.to_string(),
        }
    };
    let run = |(count, height)| match count {
        ..=2 => vec![word(height); count],
        _ => vec![word(height), format!("+{}", count - 1)],
    };
    heights.iter().dedup_with_count().flat_map(run).join(" ")
}

fn height_of_word(word: &str) -> Value {
    match word.parse::<u32>() {
        _ if word == "-" => Value::Null,
        Ok(thousandths) if !word.starts_with('+') => (f64::from(thousandths) / 1000.0).into(),
        _ => serde_json::from_str(word).unwrap_or(word.into()),
    }
}

fn with_repeats(items: Vec<Value>) -> Vec<Value> {
    let mut heights = Vec::<Value>::new();
    for item in items {
        let repeats = item.as_str().and_then(|text| text.strip_prefix('+')?.parse().ok());
        match repeats.filter(|&count| count <= MOST_REPEATS).zip(heights.last().cloned()) {
            Some((count, height)) => heights.extend(std::iter::repeat_n(height, count)),
            None => heights.push(item),
        }
    }
    heights
}

fn objects(list: Option<&mut Value>) -> impl Iterator<Item = &mut Object> {
    list.and_then(Value::as_array_mut).into_iter().flatten().filter_map(Value::as_object_mut)
}

fn range_figures(record: &mut Object) -> impl Iterator<Item = &mut Object> {
    objects(record.get_mut("ranges")).filter_map(|range| range.get_mut("figures")?.as_object_mut())
}

fn plots(record: &mut Object) -> impl Iterator<Item = &mut Value> {
    let all = record.get_mut("plots").and_then(Value::as_object_mut).into_iter().flatten();
    all.filter(|(key, _)| HEIGHTS.contains(&key.as_str())).map(|(_, heights)| heights)
}

fn drop_nulls(object: &mut Object) {
    object.retain(|_, value| !value.is_null());
}
