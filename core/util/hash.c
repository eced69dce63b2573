#include "core/util/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/os/fs.h"

struct hasher {
	EVP_MD_CTX *state;
};

struct hasher *hasher_new(void)
{
	struct hasher *hasher = xmalloc(sizeof(*hasher));

	hasher->state = mem_need(EVP_MD_CTX_new());
	if (!EVP_DigestInit_ex(hasher->state, EVP_sha256(), NULL))
		BUG("libcrypto has no SHA-256");
	return hasher;
}

void hasher_add(struct hasher *hasher, const void *data, size_t len)
{
	EVP_DigestUpdate(hasher->state, data, len);
}

struct hash hasher_end(struct hasher *hasher)
{
	unsigned char digest[32];
	struct hash hash;

	EVP_DigestFinal_ex(hasher->state, digest, NULL);
	EVP_MD_CTX_free(hasher->state);
	free(hasher);
	for (size_t i = 0; i < sizeof(digest); i++)
		snprintf(hash.hex + 2 * i, 3, "%02x", digest[i]);
	return hash;
}

struct hash hash_bytes(const void *data, size_t len)
{
	struct hasher *hasher = hasher_new();

	hasher_add(hasher, data, len);
	return hasher_end(hasher);
}

struct hash hash_text(const char *text)
{
	return hash_bytes(text, strlen(text));
}

static int hash_file(const char *path, struct hash *out, struct err *err)
{
	struct hasher *hasher = hasher_new();
	int fd = open(path, O_RDONLY | O_CLOEXEC), rc = 0;
	char block[65536];
	ssize_t got = -1;

	while (fd >= 0) {
		got = read(fd, block, sizeof(block));
		if (got > 0)
			hasher_add(hasher, block, (size_t)got);
		else if (got == 0 || errno != EINTR)
			break;
	}
	if (got < 0)
		rc = err_sys(err, "cannot read %s", path_shown(path));
	fs_close(&fd);
	*out = hasher_end(hasher);
	return rc;
}

int hash_files(const char *dir, const char *const *names, struct hash *out, struct err *err)
{
	struct buf listing = BUF_INIT;
	int rc = 0;

	for (; rc == 0 && *names; names++) {
		char *file = path_join(dir, *names);

		rc = hash_file(file, out, err);
		buf_addf(&listing, "%s%s%c", out->hex, *names, '\0');
		free(file);
	}
	*out = hash_bytes(listing.data, listing.len);
	buf_release(&listing);
	return rc;
}

int hash_path(const char *path, struct hash *out, struct err *err)
{
	struct strvec files = STRVEC_INIT;
	int rc;

	if (!fs_is_dir(path))
		return hash_file(path, out, err);
	rc = fs_walk(path, &files, err) < 0 ? -1 : hash_files(path, files.v, out, err);
	strvec_release(&files);
	return rc;
}
