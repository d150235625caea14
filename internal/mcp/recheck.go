package mcp

import (
	"context"
	"strings"

	"memo/memory/recheck"
	"memo/memory/workspace"
)

func recheckTool() tool {
	return tool{
		name:        "recheck",
		description: "Show the most doubtful lessons, with code to judge by.",
		properties:  `"lesson":{"type":"string"},"since":{"type":"string"},"staged":{"type":"boolean"}`,
	}
}

type recheckArguments struct {
	Lesson, Since string
	Staged        bool
}

func recheckLessons(ctx context.Context, w *workspace.Workspace, arguments recheckArguments) (string, error) {
	request := recheck.Request{Since: strings.TrimSpace(arguments.Since), Staged: arguments.Staged}
	if lesson := strings.TrimSpace(arguments.Lesson); lesson != "" {
		request = recheck.Request{Refs: []string{lesson}}
	}
	queue, err := w.Recheck(ctx, request)
	if err != nil {
		return "", err
	}
	if len(queue.Lessons) == 0 {
		return queue.Summary(), nil
	}
	return queue.Briefs() + queue.Summary() + " Answer each with save and lesson: recheck confirmed if it is true, the same with a new body if it is false, " +
		"recheck uncheckable if it is not about this code. Or retire it. Then call recheck again.", nil
}
