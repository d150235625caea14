package manifest

import (
	"strings"
	"testing"
)

func TestDependencies(t *testing.T) {
	for _, test := range []struct{ file, text, want string }{
		{"web/package.json", `{"name": "web", "scripts": {"require": "x"}, "workspaces": {"packages": ["a"]}, "dependencies": {"qs": "6"}, "devDependencies": {"@types/qs": "6"}}`, "@types/qs qs"},
		{"composer.json", `{"require": {"monolog/monolog": "3"}, "require-dev": {"phpunit/phpunit": "11"}}`, "monolog/monolog phpunit/phpunit"},
		{"go.mod", "module a.org/b\r\ngo 1.26\r\nrequire c.org/d v1.0.0\r\nrequire (\r\n\te.org/f v0.1.0 // indirect\r\n)\r\nreplace g.org/h v1.0.0 => ../h\r\n", "c.org/d e.org/f"},
		{"Cargo.toml", "[package]\nname = 'a'\n[dependencies]\nserde = { version = '1' }\n[dev-dependencies.rand]\nversion = '1'\n[target.'cfg(unix)'.dependencies]\nlibc = '1'", "libc rand serde"},
		{"pyproject.toml", "[project]\ndependencies = ['httpx[http2]>=1', 'Typing_Extensions']\n[project.optional-dependencies]\ndev = ['ruff']\n[tool.setuptools]\npackages = ['own']\n[tool.poetry.group.a.dependencies]\nrich = '1'", "httpx rich ruff typing-extensions"},
		{"Pipfile", "[packages]\nflask = '*'\n[dev-packages]\npytest = '*'", "flask pytest"},
		{"requirements-dev.txt", "# pinned\n-r base.txt\nDjango==5.1  # web\n    --hash=sha256:ab\nrequests\n", "django requests"},
		{"Gemfile", "source 'https://example.org'\ngem 'rails', '8'\n  gem \"pg\"\n# gem 'old'", "pg rails"},
		{"pom.xml", `<?xml version="1.0" encoding="ISO-8859-1"?><project><artifactId>own</artifactId><dependencies><dependency><artifactId>junit</artifactId></dependency></dependencies></project>`, "junit"},
		{"App.csproj", `<Project><ItemGroup><PackageReference Include="Serilog" Version="4" /></ItemGroup></Project>`, "serilog"},
		{"build.gradle.kts", "implementation(\"com.squareup.okio:okio:3.9.0\")\n// api(\"a.b:c:1\")", "com.squareup.okio:okio"},
		{"pubspec.yaml", "name: own\ndependencies:\n  http: ^1\ndev_dependencies:\n  test: any", "http test"},
		{"mix.exs", "defp deps do\n  [{:plug, \"~> 1\"},\n   {:jason, \"~> 1\"}]\nend", "jason plug"},
		{"Package.swift", `  .package(url: "https://example.org/log.git", from: "1.0.0"),`, "https://example.org/log.git"},
		{"package.json", `{"mocha": {"require": ["ts-node/register"]}}`, ""},
		{"pyproject.toml", "[project]\ndependencies = ['own@https://example.org/own.zip']", "own"},
		{"setup.py", "setup(name='own', install_requires=[\n  'httpx[http2]>=1',  # it's 'fast'\n  \"tomli; python_version<'3.11'\",\n], packages=['own'])", "httpx tomli"},
		{"setup.cfg", "[options]\r\ninstall_requires =\r\n  attrs>=20\r\n  # old\r\n  rich\r\npackages =\r\n  own", "attrs rich"},
		{"environment.yaml", "dependencies:\n- numpy=2\n- pip:\n  - rich", "numpy rich"},
		{"build.gradle", "testImplementation 'junit:junit:4.13'\napi group: 'org.ow2', name: 'asm'\ndependsOn 'app:build'", "asm junit:junit"},
		{"libs.versions.toml", "[libraries]\nio = { group = \"com.squareup\", name = \"okio\" }", "okio"},
		{"mix.exs", "def start do\n  {:ok, 1}\nend\ndefp deps do\n  [{:plug, \"1\"}, {:jason, \"1\"}] # {:old, \"1\"}\nend", "jason plug"},
		{"package-lock.json", `{"dependencies": {"qs": {}}}`, ""},
		{"package.json", "", ""},
	} {
		if got, err := Dependencies(test.file, test.text); err != nil || strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %q, %v; want %s", test.file, got, err, test.want)
		}
	}
}
