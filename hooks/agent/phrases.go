package agent

import "github.com/git-flowt/git-flowt/gitflow/policy"

// phrases is all that agents are told in the project's language.
type phrases struct {
	rules string // the hub's block

	heading, noTicket, ticket, boundary, contract, gate, child, handoff, held string
	unpushedCommits, unpushedTickets, neverFetched, more, next                string
	awaitApproval, noGitHooks, hooksLost, approved, notApproved               string
}

func phrasesIn(language string) phrases {
	if language == policy.Korean {
		return korean()
	}
	return english()
}

func english() phrases {
	return phrases{
		rules: "## Tickets (git-flowt)\n\n" +
			"Every change here belongs to a ticket, and hooks hold you to it. `git flowt status` names the next step.\n\n" +
			"1. Before editing: `git flowt start \"TITLE\" --boundary PATH --contract \"WHAT STAYS TRUE\" --plan \"WHAT YOU WILL DO\"`.\n" +
			"   Add `--kind bug --analysis \"THE CAUSE\"` for a bug. Repeat its `flow:[…]` line to the user.\n" +
			"2. If the ticket needs approval, show the contract and wait for the user to type `approve`.\n" +
			"3. Edit only inside the boundary; widen it with `git flowt plan --add-boundary PATH`. Scratch files go in `.flowt/tmp/`.\n" +
			"4. Commit, then run `git flowt close`, which runs the checks. Push if the branch has an open pull request or the user asks.\n\n" +
			"When a hook refuses, follow its hint; never work around it. Regenerate generated files from their sources.\n" +
			"For past work, consult `git flowt search WORDS` and `git flowt runs list`.\n" +
			"The project's own rules go outside this block. If one that you need is missing, ask the user.\n",

		heading:         "git-flowt holds every change here to a ticket.",
		noTicket:        "No ticket is active on %s; start one before editing.",
		ticket:          "Ticket %s, in phase %s on %s: %s",
		boundary:        "Boundary: %s",
		contract:        "Contract: %s",
		gate:            "Still open: %s",
		child:           "Child ticket %s (%s): %s",
		handoff:         "Open handoff on %s to %s (%s): %s",
		held:            "Also held: %s on %s: %s",
		unpushedCommits: "Commits not pushed: %d",
		unpushedTickets: "Tickets wait to be pushed.",
		neverFetched:    "This clone has never fetched tickets.",
		more:            "Lines left out: %d; see git flowt show",
		next:            "Next: %s",
		awaitApproval:   "show the user the contract and wait for them to type: approve",
		noGitHooks:      "Your shell turns git's hooks off: commit with git flowt commit, and follow a push with git flowt sync.",
		hooksLost:       "git's hooks do not call git-flowt in this clone, so commits are not guarded; to mend that: git flowt doctor --fix",
		approved:        "The user approved ticket %s.",
		notApproved:     "git-flowt approved nothing: %s",
	}
}

func korean() phrases {
	return phrases{
		rules: "## 티켓 (git-flowt)\n\n" +
			"이 저장소의 모든 변경은 티켓에 속하며, 훅이 이를 확인합니다. 다음 단계는 `git flowt status`가 알려 줍니다.\n\n" +
			"1. 수정하기 전에: `git flowt start \"제목\" --boundary 경로 --contract \"유지할 조건\" --plan \"할 일\"`.\n" +
			"   버그라면 `--kind bug --analysis \"원인\"`을 덧붙이세요. 출력된 `flow:[…]` 줄은 사용자에게 그대로 전하세요.\n" +
			"2. 승인이 필요한 티켓이면 계약을 보여 주고, 사용자가 `승인`이라고 입력할 때까지 기다리세요.\n" +
			"3. 경계 안에서만 수정하세요. 경계는 `git flowt plan --add-boundary 경로`로 넓힙니다. 임시 파일은 `.flowt/tmp/`에 두세요.\n" +
			"4. 커밋한 뒤 `git flowt close`로 검사를 실행하고 티켓을 닫으세요. 브랜치에 열린 풀 리퀘스트가 있거나 사용자가 요청하면 푸시하세요.\n\n" +
			"훅이 거부하면 우회하지 말고 안내를 따르세요. 생성된 파일은 원본을 고쳐 다시 생성하세요.\n" +
			"지난 작업은 `git flowt search 검색어`와 `git flowt runs list`로 찾아보세요.\n" +
			"프로젝트 고유 규칙은 이 블록 밖에 적습니다. 필요한 규칙이 없으면 사용자에게 물어보세요.\n",

		heading:         "git-flowt: 이 저장소의 모든 변경에는 티켓이 필요합니다.",
		noTicket:        "%s에 활성 티켓이 없습니다. 수정하기 전에 티켓을 시작하세요.",
		ticket:          "티켓 %s, 단계 %s, 브랜치 %s: %s",
		boundary:        "경계: %s",
		contract:        "계약: %s",
		gate:            "남은 일: %s",
		child:           "하위 티켓 %s (%s): %s",
		handoff:         "%s의 미완료 인계, 대상 %s (%s): %s",
		held:            "함께 맡은 티켓: %s, 브랜치 %s: %s",
		unpushedCommits: "푸시하지 않은 커밋: %d개",
		unpushedTickets: "푸시하지 않은 티켓이 있습니다.",
		neverFetched:    "이 클론은 티켓을 가져온 적이 없습니다.",
		more:            "%d줄 생략: git flowt show 참고",
		next:            "다음: %s",
		awaitApproval:   "사용자에게 계약을 보여 주고 다음 입력을 기다리세요: 승인",
		noGitHooks:      "이 셸에서는 git 훅이 꺼져 있습니다. git flowt commit으로 커밋하고, 푸시한 뒤에는 git flowt sync를 실행하세요.",
		hooksLost:       "이 클론의 git 훅이 git-flowt를 호출하지 않아 커밋이 검사되지 않습니다. 복구: git flowt doctor --fix",
		approved:        "사용자가 티켓 %s을(를) 승인했습니다.",
		notApproved:     "git-flowt가 승인하지 못했습니다: %s",
	}
}
