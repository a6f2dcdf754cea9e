// Package digest is the one page about a pull request that a reviewer needs:
// its model, its verdict and its Markdown. It does no I/O.
package digest
