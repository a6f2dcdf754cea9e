package command

import "path/filepath"

// workspaceName is what status lines call the repository.
func (s *session) workspaceName() string { return filepath.Base(s.flow.Repo.Home()) }
