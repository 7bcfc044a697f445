// This file keeps the go command out of node_modules, where some packages ship Go source.
module github.com/flowvet/flowvet/npm

go 1.26.0
