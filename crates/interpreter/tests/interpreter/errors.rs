use subproblem_interpreter::ErrorKind;

use crate::failure;

#[test]
fn an_exception_names_the_innermost_state() {
    let source = "def go(items, i): return items[i] + go(items, i + 1)";
    let error = failure(source, "go([4, 5], 0)");
    assert_eq!(error.to_string(), "IndexError: list index out of range");
    assert_eq!(error.state(), Some("go([4, 5], 2)"));
}

#[test]
fn a_cycle_lists_its_states_and_not_the_way_to_it() {
    for decorator in ["", "@cache"] {
        let source = format!(
            "{decorator}\ndef f(n): return g(n % 2 + 1)\n{decorator}\ndef g(n): return f(n)"
        );
        let error = failure(&source, "f(8)");
        let ErrorKind::Cycle(states) = error.kind() else {
            panic!("not a cycle: {error}");
        };
        assert_eq!(states, &["g(1)", "f(1)", "g(2)", "f(2)", "g(1)"]);
    }
}

#[test]
fn a_misspelt_name_gets_a_suggestion_from_the_enclosing_function() {
    let error = failure("def f(total): return (lambda: totl)()", "f(1)");
    assert_eq!(error.hint(), Some("did you mean `total`?"));
}

#[test]
fn an_iterator_is_refused_once_its_keys_have_been_replaced() {
    for (items, change) in [
        ("{1: 1, 2: 2}", "items[key] = items.pop(key)"),
        ("{1: 1, 2: 2}", "items.clear(); items.update({3: 3, 4: 4})"),
        ("Counter([1, 2])", "items += Counter({key: -1, key + 2: 1})"),
        ("{'a', 'b'}", "items.remove(key); items.add(key)"),
    ] {
        let source = format!("def f(items):\n    for key in items:\n        {change}");
        let error = failure(&source, &format!("f({items})"));
        assert!(matches!(error.kind(), ErrorKind::Unsupported(_)), "{error}");
    }
}

#[test]
fn a_store_that_would_change_behaviour_is_refused() {
    for store in [
        "f.__defaults__ = 2,",
        "A().__class__ = A",
        "A().__dict__ = {}",
    ] {
        let source = format!("class A:\n    pass\ndef f(k=1):\n    {store}");
        let error = failure(&source, "f()");
        assert!(matches!(error.kind(), ErrorKind::Unsupported(_)), "{store}");
    }
}

#[test]
fn a_refusal_cannot_be_caught() {
    let source =
        "def f():\n    try:\n        import os\n        os.getcwd()\n    except:\n        return 0";
    assert!(matches!(
        failure(source, "f()").kind(),
        ErrorKind::Unsupported(_)
    ));
}

#[test]
fn an_argument_that_only_cpython_takes_is_refused() {
    for call in [
        "bisect_left([1, 2], x=2)",
        "namedtuple('Point', field_names='x y')",
        "'a'.encode('utf-16')",
    ] {
        let error = failure("", call);
        assert!(matches!(error.kind(), ErrorKind::Unsupported(_)), "{error}");
    }
}
