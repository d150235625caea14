# talk.sh DIR SESSION DATE STEP...: writes a transcript where Claude Code would. A step is say:TEXT,
# wrote:TEXT, pass:COMMAND:OUTPUT or fail:COMMAND:OUTPUT.
dir=$1 session=$2 date=$3 n=0
shift 3
folder=$HOME/.claude/projects/$(printf %s "$dir" | tr -c A-Za-z0-9 -)
mkdir -p "$folder"
record() { printf '{"type":"%s","cwd":"%s","sessionId":"%s","timestamp":"%sT00:00:%02dZ","message":{"content":%s}}\n' "$1" "$dir" "$session" "$date" $n "$2"; }
tool() {
	record assistant "[{\"type\":\"tool_use\",\"id\":\"$session$n\",\"name\":\"$1\",\"input\":$2}]"
	record user "[{\"type\":\"tool_result\",\"tool_use_id\":\"$session$n\",\"is_error\":$3,\"content\":\"$4\"}]"
}
for step; do
	n=$((n + 1)) rest=${step#*:}
	case $step in
	say:*) record user "\"$rest\"" ;;
	wrote:*) tool Edit "{\"file_path\":\"$dir/src/app.js\",\"new_string\":\"$rest\"}" false Done ;;
	pass:*) tool Bash "{\"command\":\"${rest%%:*}\"}" false "${rest#*:}" ;;
	fail:*) tool Bash "{\"command\":\"${rest%%:*}\"}" true "Exit code 1\\n${rest#*:}" ;;
	esac
done >>"$folder/$session.jsonl"
