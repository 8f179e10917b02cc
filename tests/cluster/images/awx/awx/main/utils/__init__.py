from awx.main.utils.encryption import decrypt_field, encrypt_field

__all__ = ["decrypt_field", "encrypt_field"]
