package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/internal/atomicfile"
)

// prepareFileFirst has the command make the report's folder before its work, which may cost calls and money.
func (o *outputFlags) prepareFileFirst() {
	earlier := o.command.PreRunE
	o.command.PreRunE = func(cmd *cobra.Command, args []string) error {
		if earlier != nil {
			if err := earlier(cmd, args); err != nil {
				return err
			}
		}
		if o.file == "" || cmd.Flags().Changed("diff") || cmd.Flags().Changed("write-baseline") { // these make no report
			return nil
		}
		path, err := filepath.Abs(o.file)
		if err == nil {
			err = prepareReportFile(path)
		}
		if err != nil {
			return fmt.Errorf("cannot write the report: %w", err)
		}
		return nil
	}
}

// prepareReportFile makes a file's folder, and fails if the file cannot be written. It leaves the file as it is.
func prepareReportFile(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil // opening and closing a pipe would end its reader's input
	}
	if file, err := os.OpenFile(path, os.O_WRONLY, 0); err == nil {
		return file.Close()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return nil // a link to a file that is still to be made
	} else if err != nil {
		return err
	}
	return errors.Join(file.Close(), os.Remove(path))
}

// writeReportFile replaces a plain file in one step, so that a failed write keeps the previous report.
// What cannot be replaced is written in place: a link, a device, a pipe, a mounted file, or one in a read-only folder.
func writeReportFile(path string, data []byte) error {
	if info, err := os.Lstat(path); err != nil || info.Mode().IsRegular() {
		err := atomicfile.Replace(path, data)
		if !errors.Is(err, fs.ErrPermission) && !errors.Is(err, syscall.EBUSY) && !errors.Is(err, syscall.EROFS) {
			return err
		}
	}
	return os.WriteFile(path, data, 0o666)
}
