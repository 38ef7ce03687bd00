//! What each field of a case is for. The names are the setter's own, so this is worked out from all of them.

use std::borrow::Cow;

use crate::source::json::{Json, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Id,
    Metadata,
    Input,
    Answer,
    /// Secret, but neither passed to the solution nor compared with its reply.
    Note,
}

pub struct Field<'a> {
    pub name: Cow<'a, str>,
    pub value: Json<'a>,
    pub role: Role,
}

impl Role {
    pub fn is_secret(self) -> bool {
        !matches!(self, Self::Id | Self::Metadata)
    }
}

/// Whether setters commonly give a field this name, which tells a record or a header from data.
pub(super) fn is_familiar(name: &str) -> bool {
    hint(name) != Hint::None
}

/// What a name suggests before the other fields are considered.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Hint {
    Id,
    /// An id, unless it is all the input there is.
    Title,
    Metadata,
    /// Metadata if it is one value: `points` may be a mark or a list of coordinates.
    Amount,
    /// Metadata, unless it is all the answer there is.
    Category,
    Input,
    Answer,
    Note,
    None,
}

fn hint(name: &str) -> Hint {
    let name: Cow<'_, str> = if name
        .bytes()
        .any(|byte| byte.is_ascii_uppercase() || matches!(byte, b' ' | b'-'))
    {
        name.to_ascii_lowercase().replace([' ', '-'], "_").into()
    } else {
        name.into()
    };
    match &*name {
        "id" | "case_id" | "caseid" | "test_id" | "task_id" | "sample_id" | "question_id"
        | "qid" | "uid" | "编号" | "序号" => Hint::Id,
        "name" | "case" | "case_name" => Hint::Title,
        "tags" | "tag" | "hidden" | "is_hidden" | "visible" | "visibility" | "public" | "split"
        | "difficulty" | "subtask" | "难度" => Hint::Metadata,
        "score" | "max_score" | "points" | "point" | "marks" | "weight" | "timeout"
        | "timeout_ms" | "time_limit" | "time_limit_ms" | "memory_limit" | "memory_limit_mb"
        | "分值" | "分数" | "权重" => Hint::Amount,
        "category" | "group" | "topic" | "level" | "kind" | "type" | "分类" | "类别" => {
            Hint::Category
        }
        "input" | "inputs" | "in" | "stdin" | "args" | "kwargs" | "text" | "question"
        | "prompt" | "query" | "输入" | "问题" | "文本" => Hint::Input,
        "expected" | "expect" | "output" | "outputs" | "out" | "stdout" | "answer" | "answers"
        | "ans" | "label" | "labels" | "gold" | "want" | "reference" | "solution"
        | "ground_truth" | "y_true" | "答案" | "标准答案" | "期望" | "期望输出" | "输出"
        | "标签" => Hint::Answer,
        "message" | "note" | "notes" | "comment" | "description" | "explanation" | "hint"
        | "rationale" | "说明" | "备注" | "解析" => Hint::Note,
        other
            if ["expected_", "gold_", "reference_", "correct_"]
                .iter()
                .any(|start| other.starts_with(start)) =>
        {
            Hint::Answer
        }
        _ => Hint::None,
    }
}

pub(super) fn fields(record: Json<'_>) -> Vec<Field<'_>> {
    if !record.is(Kind::Object) {
        return vec![Field {
            name: "input".into(),
            value: record,
            role: Role::Input,
        }];
    }
    let mut fields: Vec<_> = record
        .members()
        .map(|member| Field {
            name: member.name(),
            value: member.value,
            role: Role::Input,
        })
        .collect();
    let hints: Vec<_> = fields.iter().map(|field| hint(&field.name)).collect();
    let [has_id, has_input, has_answer, has_unknown] =
        [Hint::Id, Hint::Input, Hint::Answer, Hint::None].map(|hint| hints.contains(&hint));
    // What is added after a question and its answer, such as a source or a tolerance, is about them.
    let first = |wanted| hints.iter().position(|hint| *hint == wanted);
    let answered_at = first(Hint::Answer)
        .filter(|answer| first(Hint::Input).is_some_and(|input| input < *answer));
    for (index, (field, hint)) in fields.iter_mut().zip(&hints).enumerate() {
        field.role = match hint {
            Hint::Id => Role::Id,
            Hint::Title if has_input && !has_id => Role::Id,
            Hint::Metadata => Role::Metadata,
            Hint::Amount if field.value.is_scalar() => Role::Metadata,
            Hint::Category
                if has_answer && (has_input || has_unknown) && field.value.is_scalar() =>
            {
                Role::Metadata
            }
            Hint::Answer => Role::Answer,
            Hint::Title if has_input => Role::Note,
            Hint::Note if has_input || (has_unknown && has_answer) => Role::Note,
            Hint::None if answered_at.is_some_and(|answer| answer < index) => Role::Note,
            _ => Role::Input,
        };
    }
    if let Some(plain_id) = fields
        .iter()
        .position(|field| field.name.eq_ignore_ascii_case("id"))
    {
        // Beside a plain `id`, a `task_id` only groups cases.
        for (index, field) in fields.iter_mut().enumerate() {
            if index != plain_id && field.role == Role::Id {
                field.role = Role::Metadata;
            }
        }
    }
    // Under names of the setter's own, the answer comes last.
    let mut inputs = fields.iter_mut().filter(|field| field.role == Role::Input);
    if let (false, Some(last), Some(_)) = (has_answer, inputs.next_back(), inputs.next())
        && hint(&last.name) != Hint::Input
    {
        last.role = Role::Answer;
    }
    fields
}

#[cfg(test)]
mod tests {
    use super::Role::*;
    use super::*;
    use crate::source::Source;

    fn roles(record: &str) -> Vec<Role> {
        fields(Source::unnamed(record).whole().json())
            .iter()
            .map(|field| field.role)
            .collect()
    }

    #[test]
    fn a_name_is_read_in_the_light_of_its_neighbours() {
        assert_eq!(
            roles(r#"{"ID": 1, "message": "a", "expected": "b"}"#),
            [Id, Input, Answer]
        );
        assert_eq!(
            roles(r#"{"input": 1, "expected": 2, "message": "a"}"#),
            [Input, Answer, Note]
        );
        assert_eq!(
            roles(r#"{"text": "a", "k": 2, "label": "b", "source": "c"}"#),
            [Input, Input, Answer, Note]
        );
        assert_eq!(
            roles(r#"{"coins": [1], "expected": 2, "target": 2}"#),
            [Input, Answer, Input]
        );
        assert_eq!(roles(r#"{"text": "a", "category": "b"}"#), [Input, Answer]);
        assert_eq!(
            roles(r#"{"text": "a", "label": "b", "category": "c"}"#),
            [Input, Answer, Metadata]
        );
        assert_eq!(
            roles(r#"{"points": [[0, 1]], "area": 2, "weight": 5}"#),
            [Input, Answer, Metadata]
        );
    }
}
