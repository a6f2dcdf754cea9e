//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"strings"
	"time"
)

func mcpTools() []scenario {
	tool := func(name, arguments string, before ...string) scenario {
		run := func(s *site) timed {
			s.shell(s.expand(strings.Join(before, "\n")))
			return request{s.server(), "tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, strings.Fields(name)[0], s.expand(arguments))}
		}
		return scenario{name: "mcp: " + name, run: run}
	}
	return []scenario{
		tool("read status", `{"command":"status"}`, backToWork),
		tool("read show", `{"command":"show","id":"TICKET"}`),
		tool("search", `{"words":"WORD"}`),
		tool("why", `{"path":"FILE"}`),
		tool("guard", `{"paths":["FILE"]}`),
		tool("digest", `{"range":"work^..work"}`),
		tool("ticket new", `{"command":"new","title":"WORD"}`),
		tool("team handoff", `{"command":"handoff","id":"spare","to":"backend","note":"WORD"}`, spare),
		tool("commit", `{"message":"WORD"}`, stage),
		tool("finish close", `{"command":"close"}`, fresh),
	}
}

// server is a running `git flowt mcp`. It ends when the benchmark does.
type server struct {
	in  io.Writer
	out *bufio.Reader
}

func (s *site) server() *server {
	if s.mcp == nil {
		cmd := s.command("git-flowt", "mcp")
		s.mcp = &server{must(cmd.StdinPipe()), bufio.NewReader(must(cmd.StdoutPipe()))}
		check(cmd.Start())
		request{s.mcp, "initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`}.time()
		must(fmt.Fprintln(s.mcp.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`))
	}
	return s.mcp
}

// request is one round trip.
type request struct {
	*server
	method, params string
}

func (r request) time() time.Duration {
	began := time.Now()
	must(fmt.Fprintf(r.in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", began.UnixMicro(), r.method, r.params))
	answer := must(r.out.ReadString('\n'))
	took := time.Since(began)
	if !strings.Contains(answer, `"result"`) || strings.Contains(answer, `"isError":true`) {
		log.Panicf("%s: %s", r.params, answer)
	}
	return took
}
