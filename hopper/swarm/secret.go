package swarm

import (
	"crypto/ed25519"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/facetwork/facetwork/internal/outfile"
)

const minToken, maxToken = 16, 1024

// token returns what TokenFile holds, or "" if there is none.
func (a Access) token() (string, error) {
	if a.TokenFile == "" {
		return "", nil
	}
	text, err := os.ReadFile(a.TokenFile)
	if err != nil {
		// The name is left out, in case the token itself was given by mistake.
		return "", fmt.Errorf("the token file cannot be read: %w", errors.Unwrap(err))
	}
	token := strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff"))
	if len(token) < minToken || len(token) > maxToken {
		return "", fmt.Errorf("%s: a token has from %d to %d characters", a.TokenFile, minToken, maxToken)
	}
	return token, nil
}

// secret returns what TokenFile holds, or else the user's own secret.
func (a Access) secret() (string, error) {
	if a.TokenFile != "" {
		return a.token()
	}
	path, err := ownSecretPath()
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", fmt.Errorf("the secret is not here; copy it from the server's machine, or name a token file: %w", err)
	}
	if info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
		return "", fmt.Errorf("%s is open to other users; remove its directory, and the next server makes a new secret", path)
	}
	return Access{TokenFile: path}.token()
}

func ownSecretPath() (string, error) {
	config, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("there is no place for a secret, so name a token file: %w", err)
	}
	return filepath.Join(config, "facetwork", "swarm", "token"), nil
}

// makeOwnSecret makes the user's secret unless there is one. It arrives with its
// directory, since a directory cannot be renamed onto one that has a file. So of two
// servers that start together only one succeeds, on any file system.
func makeOwnSecret() error {
	path, err := ownSecretPath()
	if err != nil {
		return err
	}
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	err = placeSecret(path)
	if _, absent := os.Stat(path); absent != nil {
		return fmt.Errorf("no secret can be made, so name a token file: %w", errors.Join(err, absent))
	}
	return nil
}

func placeSecret(path string) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(filepath.Dir(dir), "draft")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(draft) }() // it is gone if all went well
	// Only the user can enter the draft, so the file is safe until it has its own mode.
	file := filepath.Join(draft, filepath.Base(path))
	if err := errors.Join(outfile.WriteBytes(file, []byte(rand.Text()+"\n")), os.Chmod(file, 0o600)); err != nil {
		return err
	}
	_ = os.Remove(dir) // this takes only an empty one, which the user has left
	return os.Rename(draft, dir)
}

// keyName marks the certificates of keys that come from a secret, and salts those keys.
const keyName = "facetwork swarm 1"

// stretching is the number of PBKDF2 rounds. Anyone may see the public key, and this
// slows down guesses at a secret that was chosen by hand.
const stretching = 100_000

// certificates saves deriving a secret's key for each connection.
var certificates sync.Map

// certificate returns the identity of those who have the secret.
func (a Access) certificate() (*tls.Certificate, error) {
	secret, err := a.secret()
	if err != nil {
		return nil, err
	}
	derive, _ := certificates.LoadOrStore(secret, sync.OnceValues(func() (*tls.Certificate, error) {
		seed, err := pbkdf2.Key(sha256.New, secret, []byte(keyName), stretching, ed25519.SeedSize)
		if err != nil {
			return nil, err
		}
		key := ed25519.NewKeyFromSeed(seed)
		template := &x509.Certificate{Subject: pkix.Name{CommonName: keyName}}
		signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
		return &tls.Certificate{Certificate: [][]byte{signed}, PrivateKey: key}, err
	}))
	return derive.(func() (*tls.Certificate, error))()
}

var (
	errForeign     = errors.New("it is not the embedded server of a swarm")
	errOtherSecret = errors.New("it has another secret: it is another user's, or was given another token file")
)

// mutualTLS returns the settings, for either side, that admit only a peer with the key
// of our own certificate. They ask for that at the handshake, so a client may start
// before the secret is made.
func mutualTLS(own func() (*tls.Certificate, error)) *tls.Config {
	return &tls.Config{
		MinVersion:           tls.VersionTLS13,
		GetCertificate:       func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return own() },
		GetClientCertificate: func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return own() },
		// TLS proves that the peer holds its key, and that key is compared with ours.
		// Host names, dates and authorities play no part.
		InsecureSkipVerify: true,
		ClientAuth:         tls.RequireAnyClientCert,
		VerifyConnection: func(state tls.ConnectionState) error {
			peer := state.PeerCertificates[0]
			if peer.Subject.CommonName != keyName {
				return errForeign
			}
			ours, err := own()
			if err != nil {
				return err
			}
			key := ours.PrivateKey.(ed25519.PrivateKey).Public().(ed25519.PublicKey)
			if !key.Equal(peer.PublicKey) {
				return errOtherSecret
			}
			return nil
		},
	}
}
