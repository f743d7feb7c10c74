package mcp

func (s *server) connectionTools() []tool { return nil }
