//! Names the frameworks and tools that a failure involves.

use crate::base::scan::Scan;

/// A framework's name, and the lower-case words that give it away. A common word counts only as it is
/// written in a path, a manifest or a command.
const FRAMEWORKS: &[(&str, &[&str])] = &[
    ("pytest", &["pytest", "short test summary info"]),
    ("unittest", &["unittest"]),
    ("django", &["django", "manage.py"]),
    ("flask", &["flask"]),
    ("fastapi", &["fastapi"]),
    ("sqlalchemy", &["sqlalchemy"]),
    ("pydantic", &["pydantic"]),
    ("pandas", &["pandas"]),
    ("numpy", &["numpy"]),
    ("pytorch", &["torch"]),
    ("mypy", &["mypy"]),
    ("ruff", &["ruff"]),
    ("jest", &["jest", "ran all test suites"]),
    ("vitest", &["vitest"]),
    ("mocha", &["mocha"]),
    ("playwright", &["playwright"]),
    ("cypress", &["cypress"]),
    ("eslint", &["eslint"]),
    ("vite", &["vite"]),
    ("webpack", &["webpack"]),
    ("esbuild", &["esbuild"]),
    ("nextjs", &["next.js", "nextjs", "next build", "next dev", "next.config", "next/dist", "\"next\""]),
    ("react", &["react"]),
    ("vue", &["vue"]),
    ("nuxt", &["nuxt"]),
    ("svelte", &["svelte", "sveltekit"]),
    ("angular", &["angular", "ng build"]),
    ("nestjs", &["nestjs"]),
    ("express", &["express/lib", "'express'", "\"express\""]),
    ("prisma", &["prisma", "prismaclient"]),
    ("tailwind", &["tailwindcss"]),
    ("tokio", &["tokio"]),
    ("tauri", &["tauri"]),
    ("maven", &["maven", "mvn", "mvnw"]),
    ("gradle", &["gradle", "gradlew"]),
    ("spring", &["springframework", "spring-boot", "spring boot"]),
    ("junit", &["junit"]),
    ("cmake", &["cmake"]),
    ("aspnet", &["aspnetcore"]),
    ("xunit", &["xunit"]),
    ("rails", &["rails", "activerecord"]),
    ("rspec", &["rspec"]),
    ("bundler", &["bundler", "bundle exec", "bundle install"]),
    ("laravel", &["laravel", "artisan"]),
    ("symfony", &["symfony"]),
    ("phpunit", &["phpunit"]),
    ("composer", &["composer"]),
    ("pester", &["pester"]),
    ("compose", &["docker compose", "docker-compose", "compose.yaml", "compose.yml"]),
    ("postgres", &["psql", "postgres", "postgresql", "psycopg", "psycopg2"]),
    ("mysql", &["mysql"]),
    ("sqlite", &["sqlite", "sqlite3"]),
];

pub fn detect(context: &str, command: &str, hints: &str) -> Vec<&'static str> {
    let text = [context, command.first_bytes(2000), hints.first_bytes(8000)].join("\n").to_ascii_lowercase();
    FRAMEWORKS.iter().filter(|(_, words)| words.iter().any(|word| text.has_word(word))).map(|(name, _)| *name).collect()
}
