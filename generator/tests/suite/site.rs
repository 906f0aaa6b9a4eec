//! The site.

use std::process::Command;

use crate::support::{CATALOG, Folder, Run, repository};

fn committed_site() -> Folder {
    let folder = Folder::new();
    Run::of(folder.command("site --out out --data").arg(repository().join("data"))).expect(0, "out/index.html");
    folder
}

#[test]
fn every_function_has_a_page_with_its_figures_and_every_link_stays_in_the_site() {
    let folder = committed_site();
    for function in CATALOG.iter() {
        let page = folder.read(&format!("out/functions/{}.html", function.name()));
        let parts = ["<math", "Special values", "Test ranges", "Worst input", "method searched"];
        assert_eq!(page.contains("-f64-all.svg"), function.types().any(|ty| function.plotted_axis(ty).is_some()));
        assert!(parts.iter().all(|part| page.contains(part)), "{}", function.name());
        assert!(!page.contains("&lt;t") && !page.contains("(broken)"), "{}", function.name());
    }
    let cexp = folder.read("out/functions/cexp.html");
    assert!(
        ["The textbook formula", "cexp-f32-plane-platform-textbook.svg", "Worst part"]
            .iter()
            .all(|it| cexp.contains(it))
    );
    assert!(folder.read("out/functions/clog.html").contains("The negative real axis"));
    assert!(folder.read("out/functions/pow.html").contains("HIP, within the promised range"));
    assert!(!folder.read("out/functions/sin.html").contains("32770]"));
    let pages = folder.snapshot("out").into_iter().filter(|(path, _)| path.extension().is_some_and(|it| it == "html"));
    for (path, page) in pages {
        let page = String::from_utf8(page).unwrap();
        let references = [" href=\"", " src=\""].into_iter().flat_map(|key| page.split(key).skip(1));
        for file in
            references.map(|rest| rest.split(['"', '#']).next().unwrap()).filter(|file| !["", "/"].contains(file))
        {
            assert!(
                folder.path("out").join(path.parent().unwrap()).join(file).exists(),
                "{} needs {file}",
                path.display()
            );
        }
    }
}

#[test]
fn with_no_records_it_says_so() {
    let folder = Folder::new();
    folder.run("site").expect(0, "target/site/index.html");
    let overview = folder.read("target/site/index.html");
    assert!(overview.contains("not measured") && overview.contains("unsupported") && !overview.contains("<b>0."));
}

#[test]
fn only_its_own_files_are_replaced_or_removed() {
    let folder = Folder::new();
    folder.write("out/notes.txt", "mine");
    folder.write("out/functions/notes.html", "mine too");
    folder.run("generate --function exp --type f16 --target scalar --out out").expect(0, "");
    assert!(folder.path("out/functions/exp-f16-all.svg").exists());
    folder.run("site --data empty --out out").expect(0, "");
    assert!(!folder.path("out/functions/exp-f16-all.svg").exists());
    assert_eq!([folder.read("out/notes.txt"), folder.read("out/functions/notes.html")], ["mine", "mine too"]);

    folder.write("theirs/index.html", "their page");
    folder.run("site --out theirs").expect(2, "theirs/index.html is not ulpgen's");
    assert_eq!(folder.snapshot("theirs"), [("index.html".into(), b"their page".to_vec())]);
}

#[test]
#[ignore = "needs Chromium"]
fn it_works_in_a_browser_from_a_file() {
    let folder = committed_site();
    let page = format!("file://{}?search=tangent", folder.path("out/functions/sin.html").display());
    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--no-sandbox", "--disable-gpu", "--no-first-run", "--disable-background-networking"]);
    chromium.args([
        "--disable-component-update",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--virtual-time-budget=10000",
    ]);
    chromium.arg(format!("--user-data-dir={}", folder.path("profile").display())).args(["--dump-dom", &page]);
    // Scripts fill in both the sidebar and the search results.
    Run::of(&mut chromium).expect(0, "functions/cexp.html").expect(0, "tanh.html?highlight=tangent");
}
