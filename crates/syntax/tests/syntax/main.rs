//! What the front end accepts, what it rejects, and where it says that names live.

use subproblem_syntax::{ErrorKind, ExprKind, Module, Node, Place};

/// The error for a file, as `line:column: message`.
fn fault(text: &str) -> String {
    let mut module = Module::new();
    let error = module.parse_file("f.py", text).expect_err(text);
    let place = module.sources().locate(error.span);
    format!("{}:{}: {error}", place.line, place.column)
}

/// Where each name that is read lives, in the order of evaluation.
fn places(text: &str) -> String {
    let function = Module::new().parse_file("f.py", text).expect(text);
    let mut seen = Vec::new();
    Node::Function(&function).walk(&mut |node| {
        if let Node::Expr(expr) = node
            && let ExprKind::Name(variable) = &expr.kind
        {
            seen.push(match variable.place {
                Place::Global(_) => variable.name.to_string(),
                place => format!("{}={place:?}", variable.name),
            });
        }
        true
    });
    seen.join(" ")
}

#[test]
fn names_are_resolved() {
    for (text, expected) in [
        (
            "def f(a, b):\n  b\n  return lambda: a + c",
            "b=Local(1) a=Free(0) c",
        ),
        (
            "def f():\n  x\n  def g():\n    nonlocal x\n    x = 1\n  x = 0",
            "x=Cell(0)",
        ),
        ("def f(x):\n  def g():\n    global x\n    return x", "x"),
        (
            "def f(i):\n  return [i for i in i], i",
            "i=Local(0) i=Local(1) i=Local(0)",
        ),
        (
            "def f(n):\n  return sum(n for _ in n)",
            "n=Local(0) n=Local(0)",
        ),
        (
            "def f(n):\n  return sum(n for _ in n)\nsum = 0",
            "sum n=Cell(0) .0=Local(0) n=Free(0)",
        ),
        (
            "def f(a):\n  [y := x for x in a]\n  y",
            "a=Local(0) x=Local(1) y=Local(2)",
        ),
        (
            "class C:\n  a = a\n  b = a\n  def m(s): return a",
            "a a=Local(0) a",
        ),
        (
            "class C:\n  def m(s): super()",
            "super __class__=Free(0) s=Local(0)",
        ),
        ("def f(ﬁ):\n  return fi", "fi=Local(0)"),
        (
            "def f(x: Missing) -> Absent:\n  y: Unknown = x",
            "x=Local(0)",
        ),
    ] {
        assert_eq!(places(text), expected, "{text}");
    }
}

#[test]
fn what_cpython_rejects_is_rejected() {
    for text in [
        "return 1",
        "break",
        "while 1:\n  def f(): continue",
        "for x in y: pass\nelse: break",
        "yield 1",
        "def f(a, a): pass",
        "def f(a=1, b): pass",
        "f(a=1, a=2)",
        "def f():\n  nonlocal x",
        "nonlocal x",
        "def f(x):\n  global x",
        "def f():\n  x = 1\n  global x",
        "*a = b",
        "*a, *b = c",
        "x = *a",
        "def f():\n  from math import *",
        "[i := 0 for i in a]",
        "[i for i in (j := a)]",
        "def f(): [(yield) for i in a]",
        "try: pass\nexcept: pass\nexcept E: pass",
        "type X = int",
        "def f[T](x): pass",
        "f'{a['k']}'",
        "print 'x'",
        "if x:\n        a\n\tb",
        "x = '\0'",
        "1 = x",
        "x = 010",
    ] {
        assert!(
            fault(text).contains("SyntaxError"),
            "{text}: {}",
            fault(text)
        );
    }
}

#[test]
fn common_slips_are_named() {
    assert_eq!(
        fault("x = (1,\n2\nf(x)"),
        "1:5: SyntaxError: '(' was never closed"
    );
    assert!(fault("if a:\n\u{a0}b").contains("U+00A0"));
    assert!(fault("print x").contains("parentheses"));
}

#[test]
fn unsupported_constructs_are_named() {
    assert_eq!(
        fault("x = 1\nasync def f(): pass"),
        "2:11: `async def` is not supported"
    );
    assert!(fault("match a:\n  case {1: b}: pass").contains("class pattern is not"));
    assert!(fault("getattr(a, name)").contains("without a literal name"));
    assert!(fault("é = getattr(a, name)").starts_with("1:5: "));
    assert_eq!(
        fault("async def f(): pass"),
        "1:11: `async def` is not supported"
    );
}

#[test]
fn deep_texts_are_refused_without_overflowing() {
    let n = 100_000;
    for text in [
        format!("{}1{}", "(".repeat(n), ")".repeat(n)),
        "[".repeat(n),
        format!("{}1", "-".repeat(n)),
        format!("{}1", "not ".repeat(n)),
        format!("1{}", "+1".repeat(n)),
        format!("1{}", "+1".repeat(4000)),
        format!("2{}", "**2".repeat(n)),
        format!("a{}", ".b".repeat(n)),
        format!("a{}", "()".repeat(n)),
        format!("{}1", "lambda a,b:".repeat(n / 2)),
        format!("{}1", "1 if a else ".repeat(n / 2)),
        format!("if a: b\n{}", "elif a: b\n".repeat(1000)),
        format!("[1 {}]", "for a in b ".repeat(1000)),
        (0..200)
            .map(|depth| format!("{}if a:\n", " ".repeat(depth)))
            .collect(),
    ] {
        assert!(fault(&text).contains("nesting"), "{}", &text[..30]);
    }
}

#[test]
fn wide_texts_are_accepted_up_to_the_size_limit() {
    let wide = format!("x = [{}]", "(-1, a.b + 2), ".repeat(10_000));
    assert!(Module::new().parse_file("f.py", &wide).is_ok());
    let error = Module::new().parse_file("f.py", &"#".repeat((1 << 20) + 1));
    assert_eq!(error.unwrap_err().kind, ErrorKind::TooLarge);
}

#[test]
fn the_way_a_file_was_saved_does_not_move_places() {
    let clean = "if a:\n\tb = await c\n";
    for saved in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{clean}"),
    ] {
        assert_eq!(fault(&saved), fault(clean));
    }
}

#[test]
fn later_texts_share_the_globals() {
    let mut module = Module::new();
    module
        .parse_file("f.py", "def f(a): return sum(x for x in a)")
        .unwrap();
    let before = module.global("f");
    let call = module.parse_expression("<call>", " f([1]) ").unwrap();
    assert_eq!(module.global("f"), before);
    assert_eq!(module.sources().text(call.body[0].span), "f([1])");
    let error = module.parse_example("f.py", 7, "sum = 0").unwrap_err();
    assert_eq!(module.sources().locate(error.span).to_string(), "f.py:7:1");
}
